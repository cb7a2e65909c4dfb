#include "roughcut/store/plan_file.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "roughcut/store/saved_conventions.hpp"
#include "roughcut/store/saved_json.hpp"
#include "roughcut/table/limits.hpp"

namespace roughcut {
namespace {

using Json = nlohmann::ordered_json;
using Role = ColumnPlan::Role;

constexpr SavedFormat plan_format{"plan", 3};

const std::vector<std::string>& scale_names() {
  static const std::vector<std::string> names{"plain", "percent", "shares"};
  return names;
}

const std::vector<std::string>& role_names() {
  static const std::vector<std::string> names{"known", "target", "kept", "sampling weight"};
  return names;
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json policy_json(const Policy& policy) {
  return {{"k", policy.k},
          {"min_support", policy.min_support.text()},
          {"max_length", policy.max_length ? Json(*policy.max_length) : Json()},
          {"person", text_or_null(policy.person)},
          {"keep", policy.keep},
          {"blank_target", blank_target_names()[static_cast<std::size_t>(policy.blank_target)]},
          {"unrelated", policy.unrelated}};
}

Json patterns_json(const std::vector<ValuePattern>& patterns) {
  Json json = Json::array();
  for (const ValuePattern& pattern : patterns) {
    json.push_back(
        {{"text", pattern.text},
         {"scale", ValuePattern::scale_names()[static_cast<std::size_t>(pattern.scale)]}});
  }
  return json;
}

Json secret_json(const Secret& named, const SecretPlan& secret) {
  Json json{{"target", named.target},
            {"max_confidence", secret.max_confidence.text()},
            {"each_value", secret.each_value},
            {"must_occur", secret.must_occur},
            {"parts", Json::array()}};
  for (const SecretPlan::Part& part : secret.parts) {
    json["parts"].push_back(
        {{"column", part.column},
         {"named", part.named},
         {"patterns", patterns_json(part.patterns)},
         {"values", part.values},
         {"other_values", part.other_values ? Json(*part.other_values) : Json()}});
  }
  if (secret.built_from_codes) json["built_from_codes"] = *secret.built_from_codes;
  for (const auto& [label, values, range] : secret.similar) {
    Json node{{"label", label}, {"values", values}};
    if (range) node.update({{"from", range->first}, {"below", range->second}});
    json["similar"].push_back(std::move(node));
  }
  return json;
}

Json column_json(const ColumnPlan& column) {
  Json json{{"name", column.name},
            {"kind", kind_names()[static_cast<std::size_t>(column.kind)]},
            {"role", role_names()[static_cast<std::size_t>(column.role)]}};
  if (column.role == Role::known) json["missing"] = column.missing ? Json(*column.missing) : Json();
  add_conventions(json, column.conventions);
  if (column.scale != ColumnPlan::Scale::plain)
    json["scale"] = scale_names()[static_cast<std::size_t>(column.scale)];
  if (column.digits > 0) json["digits"] = column.digits;
  if (column.unique) json["unique"] = true;
  for (const auto& [value, label] : column.values) {
    json["values"].push_back({{"value", value}, {"label", label}});
  }
  for (const auto& [from, below, label] : column.ranges) {
    json["ranges"].push_back({{"from", from}, {"below", below}, {"label", label}});
  }
  for (const auto& [prefix, label] : column.prefixes) {
    json["prefixes"].push_back({{"prefix", prefix}, {"label", label}});
  }
  if (!column.taxonomy.empty()) json["taxonomy"] = column.taxonomy;
  return json;
}

std::vector<Saved> elements_of(const Saved& saved, std::string_view key) {
  const std::optional<Saved> list = saved.find(key);
  return list ? list->elements() : std::vector<Saved>();
}

Policy read_policy(const Saved& saved) {
  Policy policy{.k = saved["k"].count(), .keep = saved["keep"].texts()};
  if (policy.k < 1) saved["k"].refuse("should be 1 or more");
  const std::optional<Support> support = Support::parse(saved["min_support"].text());
  if (!support) saved["min_support"].refuse("should be a number of rows or a share");
  policy.min_support = *support;
  if (!saved["max_length"].is_null()) policy.max_length = saved["max_length"].count();
  if (!saved["person"].is_null()) policy.person = saved["person"].text();
  return policy;
}

Secret read_named_secret(const Saved& saved) {
  Secret secret{saved["target"].texts(), Fraction::parse(saved["max_confidence"].text())};
  if (secret.target.empty()) saved["target"].refuse("is empty");
  if (!secret.max_confidence) saved["max_confidence"].refuse("should be a share from 0 to 1");
  return secret;
}

std::vector<ValuePattern> read_patterns(const Saved& saved) {
  std::vector<ValuePattern> patterns;
  for (const Saved& one : saved.elements()) {
    const auto scale =
        static_cast<ValuePattern::Scale>(one["scale"].choice(ValuePattern::scale_names()));
    std::optional<ValuePattern> pattern = ValuePattern::parse(one["text"].text(), scale);
    if (!pattern) one["text"].refuse("is no range or prefix");
    patterns.push_back(*std::move(pattern));
  }
  return patterns;
}

SecretPlan read_secret(const Saved& saved, Fraction max_confidence) {
  SecretPlan secret{.max_confidence = max_confidence,
                    .each_value = saved["each_value"].flag(),
                    .must_occur = saved["must_occur"].flag()};
  for (const Saved& part : saved["parts"].elements()) {
    secret.parts.push_back({part["column"].text(), part["named"].texts(),
                            read_patterns(part["patterns"]), part["values"].texts()});
    if (!part["other_values"].is_null()) {
      secret.parts.back().other_values = part["other_values"].texts();
    }
  }
  if (const auto built = saved.find("built_from_codes")) secret.built_from_codes = built->flag();
  for (const Saved& saved_node : elements_of(saved, "similar")) {
    SecretPlan::Similar node{saved_node["label"].text(), saved_node["values"].texts()};
    if (saved_node.has("from")) {
      node.range = {saved_node["from"].number(), saved_node["below"].number()};
    }
    secret.similar.push_back(std::move(node));
  }
  return secret;
}

void read_secrets(const Saved& saved, Plan& plan) {
  Policy& policy = plan.policy;
  policy.blank_target =
      static_cast<BlankTarget>(saved["policy"]["blank_target"].choice(blank_target_names()));
  policy.unrelated = saved["policy"]["unrelated"].texts();
  for (const Saved& secret : saved["secrets"].elements()) {
    policy.secrets.push_back(read_named_secret(secret));
    plan.secrets.push_back(read_secret(secret, policy.secrets.back().max_confidence.value()));
  }
  if (policy.secrets.empty() && policy.k == 1) saved["secrets"].refuse("is empty, and k is 1");
  if (policy.secrets.size() != 1) return;
  policy.target = policy.secrets[0].target;
  policy.max_confidence = policy.secrets[0].max_confidence;
  policy.secrets.clear();
}

Suppression read_suppression(const Saved& saved, const Plan& plan) {
  const Policy& policy = plan.policy;
  if (plan.baskets || policy.exempts_rules()) saved.refuse("needs a table whose groups are judged");
  const std::optional<Fraction> budget = Fraction::parse(saved["budget"].text());
  if (!budget) saved["budget"].refuse("should be a share from 0 to 1");
  Suppression suppression{*budget};
  const Saved saved_salt = saved["salt"];
  const std::string& salt = saved_salt.text();
  const auto [end, error] =
      std::from_chars(salt.data(), salt.data() + salt.size(), suppression.salt);
  if (error != std::errc{} || end != salt.data() + salt.size())
    saved_salt.refuse("should be digits");
  return suppression;
}

// Version 1 had one secret, whose values stood with its columns. To it a blank was a plain no,
// similar values had no bound, and two-digit years were from 1930.
void read_version_1_secret(const Saved& saved, Plan& plan) {
  const Secret named = read_named_secret(saved["policy"]);
  plan.policy.target = named.target;
  plan.policy.max_confidence = named.max_confidence;
  plan.policy.blank_target = BlankTarget::no;
  SecretPlan secret{.max_confidence = named.max_confidence.value(), .must_occur = true};
  const std::vector<Saved> columns = saved["columns"].elements();
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::optional<Saved> values = columns[index].find("target_values");
    if (!plan.baskets && plan.columns[index].role != Role::target) continue;
    SecretPlan::Part part{plan.baskets ? "" : plan.columns[index].name};
    if (values) part.values = values->texts();
    const std::string start = plan.baskets ? "" : part.column + '=';
    for (const std::string& target : named.target) {
      if (target.starts_with(start)) part.named.push_back(target.substr(start.size()));
    }
    if (part.named.empty()) part.named = part.values;
    secret.each_value |= part.values.empty();
    secret.parts.push_back(std::move(part));
  }
  plan.secrets = {secret};
  for (ColumnPlan& column : plan.columns) {
    if (column.kind == Kind::date) column.conventions.first_year = usual_first_year;
  }
}

void read_rules(const Saved& saved, ColumnPlan& column) {
  if (!saved["missing"].is_null()) column.missing = saved["missing"].text();
  if (const auto unique = saved.find("unique")) column.unique = unique->flag();
  std::set<std::string_view> seen;
  for (const Saved& rule : elements_of(saved, "values")) {
    if (!seen.insert(rule["value"].text()).second) rule["value"].refuse("is there twice");
    column.values.push_back({rule["value"].text(), rule["label"].text()});
  }
  for (const Saved& rule : elements_of(saved, "ranges")) {
    column.ranges.push_back({rule["from"].number(), rule["below"].number(), rule["label"].text()});
  }
  for (const Saved& rule : elements_of(saved, "prefixes")) {
    column.prefixes.push_back({rule["prefix"].text(), rule["label"].text()});
  }
  for (const Saved& line : elements_of(saved, "taxonomy")) {
    if (column.taxonomy.emplace_back(line.texts()).empty()) line.refuse("is empty");
  }

  std::vector<ColumnPlan::Range> ranges = column.ranges;
  std::ranges::sort(ranges, {}, &ColumnPlan::Range::from);
  for (std::size_t at = 1; at < ranges.size(); ++at) {
    if (ranges[at].from < ranges[at - 1].below) saved["ranges"].refuse("overlap");
  }
}

ColumnPlan read_column_plan(const Saved& saved) {
  ColumnPlan column{.name = saved["name"].text(),
                    .kind = saved["kind"].kind(),
                    .role = static_cast<Role>(saved["role"].choice(role_names()))};
  column.conventions = read_conventions(saved);
  if (const auto scale = saved.find("scale"))
    column.scale = static_cast<ColumnPlan::Scale>(scale->choice(scale_names()));
  if (const auto digits = saved.find("digits")) {
    if (std::cmp_greater(digits->count(), limits::cell_bytes)) digits->refuse("is too large");
    column.digits = static_cast<std::size_t>(digits->count());
  }
  if (column.role == Role::known) read_rules(saved, column);
  return column;
}

// The names of the columns in which a secret is sought.
std::set<std::string> checked_secret_columns(const Saved& saved, const Plan& plan) {
  std::set<std::string> names;
  for (const SecretPlan& secret : plan.secrets) {
    const bool one_column = secret.parts.size() == 1;
    if (secret.parts.empty() || (secret.each_value && (!one_column || plan.baskets))) {
      saved["columns"].refuse("lack target values");
    }
    for (const SecretPlan::Part& part : secret.parts) {
      const std::size_t place = plan.place_of(part);
      if (place >= plan.columns.size()) saved["columns"].refuse("lack a secret's column");
      if (!secret.each_value && part.values.empty() && part.patterns.empty()) {
        saved["columns"].refuse("lack target values");
      }
      const Role role = plan.columns[place].role;
      if (role != Role::target && role != Role::known) {
        saved["columns"].refuse("give a secret's column another role");
      }
      names.insert(part.column);
    }
  }
  return names;
}

// A column that is released as it is, and left out of the audit, must be one that the policy names.
void check_roles(const Saved& saved, const Plan& plan) {
  std::set<std::string> names{plan.weight, plan.policy.person};
  names.erase("");
  const std::set<std::string> secret = checked_secret_columns(saved, plan);
  std::set<std::string> to_keep(plan.policy.keep.begin(), plan.policy.keep.end());
  bool has_weight = !plan.weight.empty();
  for (const ColumnPlan& column : plan.columns) {
    if (!names.insert(column.name).second) saved["columns"].refuse("name one column twice");
    const bool is_kept = column.role != Role::known && to_keep.erase(column.name) > 0;
    if (column.role == Role::kept && !is_kept) {
      saved["columns"].refuse("keep other columns than the policy does");
    }
    if (column.role == Role::target && !secret.contains(column.name)) {
      saved["columns"].refuse("lack target values");
    }
    if (column.role == Role::sampling_weight && std::exchange(has_weight, true)) {
      saved["columns"].refuse("hold a second weight");
    }
  }
  if (!to_keep.empty()) saved["columns"].refuse("keep other columns than the policy does");
  if (plan.columns.empty()) saved["columns"].refuse("is empty");
  if (plan.baskets && (plan.columns.size() != 1 || plan.columns[0].role != Role::known)) {
    saved["columns"].refuse("should be just the items, with their target values");
  }
  if (!plan.baskets_by.empty() && plan.baskets_by.size() != 2) {
    saved["baskets_by"].refuse("should name two columns");
  }
}

}  // namespace

std::string plan_to_json(const Plan& plan) {
  Json body{{"policy", policy_json(plan.policy)},
            {"secrets", Json::array()},
            {"weight", text_or_null(plan.weight)},
            {"ignored", plan.ignored},
            {"missing", plan.missing},
            {"baskets", plan.baskets},
            {"baskets_by", plan.baskets_by},
            {"columns", Json::array()}};
  if (!plan.describing.empty()) body["describing"] = plan.describing;
  if (plan.suppression) {
    body["suppress"] = {{"budget", plan.suppression->budget.text()},
                        {"salt", std::to_string(plan.suppression->salt)}};
  }
  const std::vector<Secret> secrets = plan.policy.all_secrets();
  for (std::size_t place = 0; place < secrets.size(); ++place) {
    body["secrets"].push_back(secret_json(secrets[place], plan.secrets[place]));
  }
  for (const ColumnPlan& column : plan.columns) body["columns"].push_back(column_json(column));
  return saved_text(plan_format, body);
}

Plan plan_from_json(std::string_view text, const std::string& source) {
  const Saved saved = Saved::open(text, source, plan_format);
  Plan plan{.policy = read_policy(saved["policy"]),
            .ignored = saved["ignored"].texts(),
            .weight = saved["weight"].is_null() ? "" : saved["weight"].text(),
            .missing = saved["missing"].texts(),
            .baskets = saved["baskets"].flag(),
            .baskets_by = saved["baskets_by"].texts()};
  for (const Saved& column : saved["columns"].elements()) {
    plan.columns.push_back(read_column_plan(column));
  }
  if (saved["version"].count() == 1) {
    read_version_1_secret(saved, plan);
  } else {
    read_secrets(saved, plan);
    if (const auto describing = saved.find("describing")) plan.describing = describing->texts();
    if (const auto suppress = saved.find("suppress"))
      plan.suppression = read_suppression(*suppress, plan);
  }
  check_roles(saved, plan);
  saved.refuse_unknown_keys();
  plan.gather_target_values();
  if (!plan.weight.empty()) plan.policy.weight_is = WeightIs::count;
  if (std::ranges::count(plan.columns, Role::sampling_weight, &ColumnPlan::role) > 0) {
    plan.policy.weight_is = WeightIs::sampling;
  }
  return plan;
}

}  // namespace roughcut
