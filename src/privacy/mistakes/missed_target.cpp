#include "roughcut/privacy/mistakes/missed_target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_named = 5;

std::string targets_to_add(const Subject& subject, const Column& column,
                           std::span<const Lookalike> found) {
  std::vector<std::string> options;
  for (const Lookalike& one : found.first(std::min(found.size(), most_named))) {
    const std::string prefix = subject.baskets ? "" : column.name + "=";
    options.push_back("--target " + shell_word(prefix + column.label(one.value)));
  }
  if (found.size() > most_named)
    options.push_back(fmt::format("and {} more", found.size() - most_named));
  return fmt::to_string(fmt::join(options, " "));
}

void refuse_split_value(const Column& column, const std::string& source, std::string_view way_out) {
  const std::vector<Lookalike> found = values_spelled_twice(column);
  if (found.empty()) return;
  throw InputError(fmt::format(
      "{}: {} and {} in column {} look like one value, whose halves would each pass the bound; "
      "spell it in one way or, if they differ, {} --unrelated {}",
      source, in_quotes(found[0].target), in_quotes(column.label(found[0].value)),
      in_quotes(column.name), way_out, shell_word(column.name)));
}

void refuse_node_without_taxonomy(const Subject& subject, std::size_t index,
                                  const std::string& name) {
  const Column& column = subject.column(index);
  if (subject.taxonomies[index] || column.find(name)) return;
  for (const std::size_t other : subject.target.columns) {
    const std::optional<Taxonomy>& taxonomy = subject.taxonomies[other];
    for (Node node = taxonomy ? taxonomy->leaves() : 0; taxonomy && node < taxonomy->root();
         ++node) {
      if (folded(taxonomy->label(node)) != folded(name)) continue;
      throw InputError(fmt::format(
          "{}: the target {} is a node in the taxonomy of {}, but column {} has no taxonomy, so "
          "none of its values would count; give it one with --taxonomy {}",
          subject.source(), in_quotes(name), in_quotes(subject.column(other).name),
          in_quotes(column.name), shell_word(column.name + "=FILE")));
    }
  }
}

void check_column(const Subject& subject, std::size_t index, const std::vector<bool>& is_target,
                  Job& job) {
  const Column& column = subject.column(index);
  std::vector<std::string> names;
  for (const auto& [name, value] : subject.target.conclusions[0].parts) {
    if (subject.baskets || name == column.name) names.push_back(value);
  }
  for (const std::string& name : names) refuse_node_without_taxonomy(subject, index, name);

  std::vector<Lookalike> same;
  std::vector<Lookalike> narrower;
  for (Lookalike& one : lookalikes(column, is_target, names)) {
    (one.means_target(subject.baskets.has_value()) ? same : narrower).push_back(std::move(one));
  }
  if (!same.empty()) {
    throw InputError(fmt::format(
        "{}: {} in column {} seems to mean the target {}, and would slip past the bound; add {}, "
        "or, if it means something else, say --unrelated {}",
        subject.source(), in_quotes(column.label(same[0].value)), in_quotes(column.name),
        in_quotes(same[0].target), targets_to_add(subject, column, same), shell_word(column.name)));
  }
  if (narrower.empty()) return;
  job.notice(fmt::format("{} in column {} is no part of the target {}; add {} if it should be",
                         in_quotes(column.label(narrower[0].value)), in_quotes(column.name),
                         in_quotes(narrower[0].target), targets_to_add(subject, column, narrower)));
}

}  // namespace

void refuse_missed_target(const Subject& subject, const std::vector<bool>& unrelated, Job& job) {
  const Target& target = subject.target;
  for (std::size_t place = 0; place < target.codes.size(); ++place) {
    const std::size_t index = subject.baskets ? 0 : target.columns[place];
    if (unrelated[index]) continue;
    if (target.whole_column) {
      refuse_split_value(subject.column(index), subject.source(), "say");
    } else {
      check_column(subject, index, target.codes[place], job);
    }
  }
}

void widen_target(ColumnPlan& plan, const Column& column, const std::string& source, Job& job) {
  if (plan.target_values.empty()) return refuse_split_value(column, source, "use hide with");
  const bool are_items = plan.role == ColumnPlan::Role::known;
  std::vector<std::string> added;
  const auto add = [&](Code value) {
    plan.target_values.push_back(column.label(value));
    if (added.size() < most_named) added.push_back(in_quotes(plan.target_values.back()));
  };
  for (const Lookalike& one :
       lookalikes(column, planned_targets(plan, column), plan.target_values)) {
    if (one.means_target(are_items)) add(one.value);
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
