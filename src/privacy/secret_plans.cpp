#include "roughcut/privacy/secret_plans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/missed_target.hpp"
#include "roughcut/privacy/mistakes/planned_mistakes.hpp"
#include "roughcut/privacy/planning.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

constexpr Code most_other_values = 20;

// New rows may have a code under a named node that the source lacks, so the file's lines count.
void add_unused_lines(std::set<std::string>& values, std::span<const std::string> nodes,
                      std::span<const Hierarchy::Line> lines, const Column& column) {
  std::set<std::string> keys;
  for (const std::string& node : nodes) keys.insert(folded(node));
  keys.erase("");
  for (std::size_t before = 0; std::exchange(before, keys.size()) != keys.size();) {
    for (const Hierarchy::Line& line : lines) {
      bool under_node = false;
      for (const std::string& label : std::views::reverse(line.labels)) {
        if (label.empty()) continue;
        if (under_node) keys.insert(folded(label));
        if (under_node) values.insert(as_label(label, column).value_or(label));
        under_node |= keys.contains(folded(label));
      }
    }
  }
}

SecretPlan::Part named_part(const Dataset& data, const Subject& subject, const Target& target,
                            std::size_t place) {
  const Column& column = subject.source_column(subject.baskets ? 0 : target.columns[place]);
  SecretPlan::Part part{subject.baskets ? "" : column.name};
  std::set<std::string> values;
  for (const Target::Conclusion::Part& named : target.conclusions[0].parts) {
    if (named.column != part.column) continue;
    part.named.push_back(named.value);
    if (target.conclusions[0].is_pattern(named)) {
      part.patterns.push_back(ValuePattern::parse(named.value, column).value());
    } else {
      values.insert(named.value);
    }
  }
  add_unused_lines(values, part.named, given_lines(data, subject, column), column);
  const bool has_few_values = !subject.baskets && column.values <= most_other_values;
  if (has_few_values && part.patterns.empty()) part.other_values.emplace();
  for (Code code = 0; code < column.values; ++code) {
    if (target.codes[place][code]) {
      values.insert(column.label(code));
    } else if (part.other_values && code != column.missing) {
      part.other_values->push_back(column.label(code));
    }
  }
  part.values.assign(values.begin(), values.end());
  return part;
}

// A given taxonomy's nodes, with the values of its unused lines.
void add_unused_similar(std::vector<SecretPlan::Similar>& nodes,
                        std::span<const Hierarchy::Line> lines, const Taxonomy& taxonomy,
                        const Column& column) {
  for (const Hierarchy::Line& line : lines) {
    if (line.labels.empty() || column.find(line.labels[0])) continue;
    const std::optional<std::string> value = as_label(line.labels[0], column);
    std::optional<Node> node;
    for (const std::string& text : line.labels) node = node ? node : taxonomy.find_inner(text);
    for (; value && node && *node != taxonomy.root(); node = taxonomy.parent(*node)) {
      nodes[taxonomy.root() - 1 - *node].values.push_back(*value);
    }
  }
}

std::vector<SecretPlan::Similar> spelled_out(std::span<const SimilarValues> similar,
                                             const Column& column) {
  std::vector<SecretPlan::Similar> nodes;
  for (const auto& [label, values, extent] : similar) {
    SecretPlan::Similar& node = nodes.emplace_back(SecretPlan::Similar{label});
    if (!column.numbers.empty() && std::isfinite(extent.from) && std::isfinite(extent.below)) {
      node.range = {extent.from, extent.below};
    }
    for (const Code value : values) {
      if (!node.range || !is_in_extent(column, value, extent))
        node.values.push_back(column.label(value));
    }
  }
  return nodes;
}

std::vector<SecretPlan::Similar> planned_similar(const Dataset& data, const Subject& subject,
                                                 const SecretTarget& secret) {
  const std::size_t index = secret.target.columns[0];
  const Column& column = subject.column(index);
  std::vector<SecretPlan::Similar> nodes = spelled_out(secret.similar, column);
  std::vector<bool> is_alone(column.values, !nodes.empty() && !subject.taxonomies[index]);
  for (const SimilarValues& node : secret.similar) {
    for (const Code value : node.values) is_alone[value] = false;
  }
  for (Code code = 0; code < column.values; ++code) {
    if (is_alone[code] && code != column.missing)
      nodes.push_back({column.label(code), {column.label(code)}});
  }
  if (const std::optional<Taxonomy>& given = subject.taxonomies[index]) {
    add_unused_similar(nodes, given_lines(data, subject, column), *given, column);
  }
  for (SecretPlan::Similar& node : nodes) std::ranges::sort(node.values);
  return nodes;
}

// Finds the values of many nodes, each in time that follows its size.
class SimilarFinder {
 public:
  explicit SimilarFinder(const Column& column) : column_(column) {
    for (Code code = 0; code < column.values; ++code) {
      if (code == column.missing) continue;
      if (column.kind == Kind::text) by_folded_.emplace(folded(column.texts[code]), code);
    }
  }

  [[nodiscard]] std::vector<Code> values_of(const SecretPlan::Similar& node) const {
    std::set<Code> codes;
    for (const std::string& value : node.values) {
      if (const std::optional<Code> code = column_.find(value)) codes.insert(*code);
      for (auto [at, end] = by_folded_.equal_range(folded(value)); at != end; ++at) {
        codes.insert(at->second);
      }
    }
    if (node.range && !column_.numbers.empty()) {
      const auto numbers = column_.present_numbers();
      for (auto at = std::ranges::lower_bound(numbers, node.range->first);
           at != numbers.end() && *at < node.range->second; ++at) {
        codes.insert(static_cast<Code>(at - numbers.begin()));
      }
    }
    return {codes.begin(), codes.end()};
  }

 private:
  const Column& column_;
  std::multimap<std::string, Code> by_folded_;
};

std::vector<bool> codes_of(const SecretPlan::Part& part, const Column& column) {
  return planned_targets({.target_values = part.values}, column);
}

void add_matching_values(SecretPlan::Part& part, const Column& column) {
  const std::vector<bool> listed = codes_of(part, column);
  for (Code code = 0; code < column.values; ++code) {
    const auto has_it = [&](const ValuePattern& pattern) { return pattern.matches(column, code); };
    if (!listed[code] && std::ranges::any_of(part.patterns, has_it)) {
      part.values.push_back(column.label(code));
    }
  }
}

void refuse_other_words(const Plan& plan, const SecretPlan& secret,
                        std::span<const Column* const> columns, const std::string& source) {
  const std::string absent =
      fmt::format("{}: the plan's target, {}, occurs nowhere", source, spoken(secret.wording()));
  if (secret.must_occur) {
    throw InputError(absent +
                     ", so these rows cannot be shown to be safe; check that they spell it as the "
                     "plan does, or make a new plan");
  }
  for (const SecretPlan::Part& part : secret.parts) {
    if (!part.other_values) continue;
    const Column& column = *columns[plan.place_of(part)];
    const std::vector<bool> seen = planned_targets({.target_values = *part.other_values}, column);
    for (Code code = 0; code < column.values; ++code) {
      if (seen[code] || code == column.missing) continue;
      throw InputError(fmt::format(
          "{}, and {} in column {} is new to the plan; if that is the target, spell it as the "
          "plan does, and otherwise make a new plan",
          absent, in_quotes(column.label(code)), in_quotes(column.name)));
    }
  }
}

Target named_target(const Plan& plan, const SecretPlan& secret, const Subject& subject) {
  const std::size_t rows = plan.baskets ? subject.baskets->size() : subject.table.rows;
  Target target{.conclusions = {secret.wording()}, .decisions = std::vector<Code>(rows, 1)};
  for (const SecretPlan::Part& part : secret.parts) {
    const std::size_t index =
        plan.baskets ? 0 : subject.table.column_index(part.column, "the plan");
    const std::vector<bool>& codes =
        target.codes.emplace_back(codes_of(part, subject.column(index)));
    if (!plan.baskets) target.columns.push_back(index);
    for (Row row = 0; row < rows; ++row) {
      const std::span<const Code> cells =
          plan.baskets ? (*subject.baskets)[row] : std::span(&subject.column(index).codes[row], 1);
      if (std::ranges::any_of(cells, [&](Code code) { return codes[code]; })) {
        target.decisions[row] = 0;
      }
    }
  }
  return target;
}

}  // namespace

std::vector<SecretPlan> plan_secrets(const Dataset& data, const Subject& subject) {
  std::vector<SecretPlan> plans;
  for (const SecretTarget& secret : subject.secrets) {
    const Target& target = secret.target;
    SecretPlan& plan = plans.emplace_back(
        SecretPlan{.max_confidence = secret.max_confidence, .each_value = target.whole_column});
    if (target.whole_column) {
      plan.parts = {{subject.column(target.columns[0]).name}};
      plan.similar = planned_similar(data, subject, secret);
      const std::size_t index = target.columns[0];
      if (!subject.taxonomies[index]) plan.built_from_codes = subject.table.nominal[index];
      continue;
    }
    for (std::size_t place = 0; place < target.codes.size(); ++place) {
      plan.parts.push_back(named_part(data, subject, target, place));
    }
  }
  return plans;
}

void widen_secrets(Plan& plan, std::span<const Column* const> columns, const std::string& source,
                   Job& job) {
  for (SecretPlan& secret : plan.secrets) {
    bool occurs = secret.each_value;
    for (SecretPlan::Part& part : secret.parts) {
      const ColumnPlan& rules = plan.columns[plan.place_of(part)];
      const Column& column = *columns[plan.place_of(part)];
      add_matching_values(part, column);
      const bool is_checked = !is_unrelated(plan, rules.name);
      if (is_checked && !part.patterns.empty()) {
        const std::vector<bool> codes = codes_of(part, column);
        for (const ValuePattern& range : part.patterns)
          refuse_unreadable(range, column, codes, nullptr, source);
      }
      if (secret.built_from_codes) {
        secret.similar = spelled_out(built_similar(column, *secret.built_from_codes), column);
      }
      ColumnPlan own{.name = rules.name,
                     .kind = rules.kind,
                     .role = plan.baskets ? ColumnPlan::Role::known : ColumnPlan::Role::target,
                     .target_values = std::move(part.values)};
      if (is_checked && (secret.each_value || !own.target_values.empty()))
        widen_target(own, column, source, job);
      part.values = std::move(own.target_values);
      occurs |= std::ranges::count(codes_of(part, column), true) > 0;
    }
    if (occurs) continue;
    refuse_other_words(plan, secret, columns, source);
    job.notice(fmt::format("no row of {} has the secret {}", source, spoken(secret.wording())));
  }
  plan.gather_target_values();
}

Plan with_secrets_as_released(Plan plan, std::span<const Column* const> columns) {
  for (SecretPlan& secret : plan.secrets) {
    for (SecretPlan::Part& part : secret.parts) {
      const Column& column = *columns[plan.place_of(part)];
      const std::vector<bool> codes = codes_of(part, column);
      part.values.clear();
      for (Code code = 0; code < column.values; ++code) {
        if (codes[code]) part.values.push_back(column.spelling(code));
      }
    }
    if (secret.similar.empty()) continue;
    const Column& column = *columns[plan.place_of(secret.parts[0])];
    const SimilarFinder finder(column);
    for (SecretPlan::Similar& node : secret.similar) {
      const std::vector<Code> codes = finder.values_of(node);
      node = {node.label};
      for (const Code code : codes) node.values.push_back(column.spelling(code));
    }
  }
  plan.gather_target_values();
  return plan;
}

AuditOptions options_of_release(const Plan& plan, const CellOptions& cells) {
  AuditOptions options{.policy = plan.policy,
                       .table = {.cells = cells, .weight = plan.weight, .nominal = {"all"}},
                       .top = 1};
  Policy& policy = options.policy;
  policy.known.clear();
  policy.finest.clear();
  policy.file.clear();
  for (const ColumnPlan& column : plan.columns) {
    if (plan.baskets) break;
    if (column.role == ColumnPlan::Role::target) policy.keep.push_back(column.name);
    if (column.role == ColumnPlan::Role::sampling_weight) options.sampling_weight = column.name;
    // Codes such as 1.1 and 1.10 were released as two labels, and must be read as two.
    if (column.role == ColumnPlan::Role::known && column.kind == Kind::text) {
      options.table.nominal.push_back(column.name);
    }
  }
  return options;
}

SecretFinder finder_in_release(const Plan& plan) {
  return [&plan](const Subject& subject) {
    std::vector<SecretTarget> secrets;
    for (const SecretPlan& secret : plan.secrets) {
      if (!secret.each_value) {
        secrets.push_back({named_target(plan, secret, subject), secret.max_confidence});
        continue;
      }
      const std::size_t index = subject.table.column_index(secret.parts[0].column, "the plan");
      secrets.push_back({each_value_of(subject.table, index), secret.max_confidence});
      const SimilarFinder finder(subject.column(index));
      for (const SecretPlan::Similar& node : secret.similar) {
        secrets.back().similar.push_back({node.label, finder.values_of(node)});
      }
    }
    return secrets;
  };
}

}  // namespace roughcut
