#include "roughcut/store/plan_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "roughcut/store/saved_json.hpp"

namespace roughcut {
namespace {

using Json = nlohmann::ordered_json;
using Role = ColumnPlan::Role;

constexpr SavedFormat plan_format{"plan", 1};

const std::vector<std::string>& role_names() {
  static const std::vector<std::string> names{"known", "target", "kept"};
  return names;
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json policy_json(const Policy& policy) {
  return {{"target", policy.target},
          {"max_confidence", policy.max_confidence.value().text()},
          {"k", policy.k},
          {"min_support", policy.min_support.text()},
          {"max_length", policy.max_length ? Json(*policy.max_length) : Json()},
          {"person", text_or_null(policy.person)},
          {"keep", policy.keep}};
}

Json column_json(const ColumnPlan& column) {
  Json json{{"name", column.name},
            {"kind", kind_names()[static_cast<std::size_t>(column.kind)]},
            {"role", role_names()[static_cast<std::size_t>(column.role)]}};
  if (column.role == Role::known) json["missing"] = column.missing ? Json(*column.missing) : Json();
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
  if (!column.target_values.empty()) json["target_values"] = column.target_values;
  if (!column.taxonomy.empty()) json["taxonomy"] = column.taxonomy;
  return json;
}

std::vector<Saved> elements_of(const Saved& saved, std::string_view key) {
  const std::optional<Saved> list = saved.find(key);
  return list ? list->elements() : std::vector<Saved>();
}

Policy read_policy(const Saved& saved) {
  Policy policy{.target = saved["target"].texts(),
                .max_confidence = Fraction::parse(saved["max_confidence"].text()),
                .k = saved["k"].count(),
                .keep = saved["keep"].texts()};
  if (policy.target.empty()) saved["target"].refuse("is empty");
  if (!policy.max_confidence) saved["max_confidence"].refuse("should be a share from 0 to 1");
  if (policy.k < 1) saved["k"].refuse("should be 1 or more");
  const std::optional<Support> support = Support::parse(saved["min_support"].text());
  if (!support) saved["min_support"].refuse("should be a number of rows or a share");
  policy.min_support = *support;
  if (!saved["max_length"].is_null()) policy.max_length = saved["max_length"].count();
  if (!saved["person"].is_null()) policy.person = saved["person"].text();
  return policy;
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
  if (column.role == Role::known) read_rules(saved, column);
  if (const auto values = saved.find("target_values")) column.target_values = values->texts();
  return column;
}

// A column that is released as it is, and left out of the audit, must be one that the policy names.
void check_roles(const Saved& saved, const Plan& plan) {
  std::set<std::string> names{plan.weight, plan.policy.person};
  names.erase("");
  std::set<std::string> kept;
  std::size_t targets = 0;
  bool whole_column = false;
  for (const ColumnPlan& column : plan.columns) {
    if (!names.insert(column.name).second) saved["columns"].refuse("name one column twice");
    if (column.role == Role::kept) kept.insert(column.name);
    if (column.role != Role::target) continue;
    ++targets;
    whole_column |= column.target_values.empty();
  }
  if (kept != std::set(plan.policy.keep.begin(), plan.policy.keep.end())) {
    saved["columns"].refuse("keep other columns than the policy does");
  }
  if (!plan.baskets) {
    if (targets == 0 || (whole_column && targets > 1))
      saved["columns"].refuse("lack target values");
  } else if (plan.columns.size() != 1 || plan.columns[0].role != Role::known ||
             plan.columns[0].target_values.empty()) {
    saved["columns"].refuse("should be just the items, with their target values");
  }
  if (!plan.baskets_by.empty() && plan.baskets_by.size() != 2) {
    saved["baskets_by"].refuse("should name two columns");
  }
}

}  // namespace

std::string plan_to_json(const Plan& plan) {
  Json body{{"policy", policy_json(plan.policy)},
            {"weight", text_or_null(plan.weight)},
            {"ignored", plan.ignored},
            {"missing", plan.missing},
            {"baskets", plan.baskets},
            {"baskets_by", plan.baskets_by},
            {"columns", Json::array()}};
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
  check_roles(saved, plan);
  return plan;
}

}  // namespace roughcut
