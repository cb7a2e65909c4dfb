#include "roughcut/privacy/mistakes/missed_target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_named = 5;

void refuse_split_value(const Column& column, const std::string& source, std::string_view way_out) {
  const std::vector<Lookalike> found = values_spelled_twice(column);
  if (found.empty()) return;
  throw InputError(fmt::format(
      "{}: {} and {} in column {} look like one value, whose halves would each pass the bound; "
      "spell it in one way or, if they differ, {} --unrelated {}",
      source, in_quotes(found[0].target), in_quotes(column.label(found[0].value)),
      in_quotes(column.name), way_out, shell_word(column.name)));
}

void refuse_node_without_taxonomy(const Target& secret, const ReleasedColumns& released,
                                  const Taxonomies& taxonomies, std::size_t index,
                                  const std::string& name) {
  const Column& column = *released.columns[index].column;
  if (taxonomies[index] || column.find(name)) return;
  const auto has_it = [&](std::size_t other) {
    const Column& own = *released.columns[other].column;
    for (Code value = 0; value < own.texts.size(); ++value) {
      if (folded(own.texts[value]) == folded(name)) return true;
    }
    return own.find(name).has_value();
  };
  const Target::Conclusion::Part part{column.name, name};
  // A taxonomy has lost a node that held only secrets, but what is no value can be nothing else.
  const bool is_no_value = std::ranges::none_of(secret.columns, has_it) &&
                           !secret.conclusions[0].is_pattern(part) &&
                           std::ranges::count(secret.absent, part) == 0;
  for (const std::size_t other : secret.columns) {
    const std::optional<Taxonomy>& taxonomy = taxonomies[other];
    if (!taxonomy || !(is_no_value || taxonomy->find_inner(name))) continue;
    throw InputError(fmt::format(
        "{}: the target {} is a node in the taxonomy of {}, but column {} has no taxonomy, so "
        "none of its values would count; give it one with --taxonomy {}",
        released.source, in_quotes(name), in_quotes(released.columns[other].column->name),
        in_quotes(column.name), shell_word(column.name + "=FILE")));
  }
}

void refuse_lookalikes(const Column& column, const std::vector<bool>& is_target,
                       std::span<const std::string> names, const ReleasedColumns& released) {
  const std::vector<Lookalike> found = lookalikes(column, is_target, names);
  if (found.empty()) return;
  std::vector<Code> values;
  values.reserve(found.size());
  for (const Lookalike& one : found) values.push_back(one.value);
  throw InputError(fmt::format(
      "{}: {} in column {} seems to mean the target {}, and would slip past the bound; add {}, "
      "or, if it means something else, say --unrelated {}",
      released.source, in_quotes(column.label(values[0])), in_quotes(column.name),
      in_quotes(found[0].target), target_options(column, values, released.are_items),
      shell_word(column.name)));
}

}  // namespace

void refuse_unreadable(const ValuePattern& range, const Column& column,
                       const std::vector<bool>& is_target, const Taxonomy* taxonomy,
                       const std::string& source) {
  for (Code value = 0; value < column.present_values(); ++value) {
    if (is_target[value] || !range.cannot_read(column, value) ||
        (taxonomy != nullptr && taxonomy->is_inner_label(value)))
      continue;
    throw InputError(fmt::format(
        "{}: {} in column {} may or may not be in the range {}, and would slip past the bound; "
        "write it as a plain {} or add {}, or, if it is outside, say --unrelated {}",
        source, in_quotes(column.label(value)), in_quotes(column.name), range.text,
        range.scale == ValuePattern::Scale::date ? "date" : "number",
        target_options(column, std::vector{value}, /*are_items=*/false), shell_word(column.name)));
  }
}

void refuse_missed_target(const Target& secret, const ReleasedColumns& released,
                          const Taxonomies& taxonomies) {
  for (std::size_t place = 0; place < secret.codes.size(); ++place) {
    const std::size_t index = released.are_items ? 0 : secret.columns[place];
    const Column& column = *released.columns[index].column;
    if (released.columns[index].trusted) continue;
    if (secret.whole_column) return refuse_split_value(column, released.source, "say");
    std::vector<std::string> names;
    for (const auto& [name, value] : secret.conclusions[0].parts) {
      if (released.are_items || name == column.name) names.push_back(value);
    }
    for (const std::string& name : names)
      refuse_node_without_taxonomy(secret, released, taxonomies, index, name);
    refuse_lookalikes(column, secret.codes[place], names, released);
    for (const auto& [name, text] : secret.conclusions[0].patterns) {
      const auto range = name == column.name ? ValuePattern::parse(text, column) : std::nullopt;
      if (!range) continue;
      const std::optional<Taxonomy>& taxonomy = taxonomies[index];
      refuse_unreadable(*range, column, secret.codes[place], taxonomy ? &*taxonomy : nullptr,
                        released.source);
    }
  }
}

void widen_target(ColumnPlan& plan, const Column& column, const std::string& source, Job& job) {
  if (plan.target_values.empty()) return refuse_split_value(column, source, "use hide with");
  std::vector<std::string> added;
  const auto add = [&](Code value) {
    plan.target_values.push_back(column.label(value));
    if (added.size() < most_named) added.push_back(in_quotes(plan.target_values.back()));
  };
  for (const Lookalike& one :
       lookalikes(column, planned_targets(plan, column), plan.target_values)) {
    add(one.value);
  }
  // Among codes 250.10 is not 250.1, but it was among the numbers that the plan was made for.
  const bool was_numbers = plan.kind == Kind::number && column.kind == Kind::text;
  for (Code value = 0; was_numbers && value < column.values; ++value) {
    const std::string text = column.label(value);
    const auto is_named = [&](const std::string& one) {
      return std::ranges::count(plan.target_values, one) > 0;
    };
    const auto number = parse_number(text);
    if (number && !is_named(text) && is_named(format_number(*number))) add(value);
  }
  if (added.empty()) return;
  job.notice(fmt::format("other spellings in column {} count as the plan's target too: {}",
                         in_quotes(column.name), fmt::join(added, ", ")));
}

}  // namespace roughcut
