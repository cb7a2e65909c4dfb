#include "roughcut/privacy/release/labels.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "roughcut/table/folding.hpp"
#include "roughcut/table/ranks.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

void label_by_ranges(const ColumnPlan& plan, const Column& column, std::vector<Label>& labels) {
  if (column.numbers.empty()) return;
  const auto begin = column.numbers.begin();
  const auto end = begin + column.present_values();
  for (const ColumnPlan::Range& range : plan.ranges) {
    for (auto at = std::lower_bound(begin, end, range.from); at != end && *at < range.below; ++at) {
      labels[at - begin] = {.text = range.label};
    }
  }
}

void label_by_prefixes(const ColumnPlan& plan, const Column& column, std::vector<Label>& labels) {
  if (plan.prefixes.empty()) return;
  std::map<std::string_view, std::string_view> by_prefix;
  for (const auto& [prefix, label] : plan.prefixes) by_prefix.emplace(prefix, label);
  for (Code value = 0; value < column.values; ++value) {
    const std::string text = column.label(value);
    const auto after = by_prefix.upper_bound(text);
    if (after != by_prefix.begin() && text.starts_with(std::prev(after)->first)) {
      labels[value] = {.text = std::prev(after)->second};
    }
  }
}

}  // namespace

std::vector<Label> planned_labels(const ColumnPlan& plan, const Column& column) {
  if (plan.role != ColumnPlan::Role::known) return own_labels(column);
  std::vector<Label> labels(column.values, {.text = root_label, .by_default = true});
  label_by_prefixes(plan, column, labels);
  label_by_ranges(plan, column, labels);
  for (const auto& [text, label] : plan.values) {
    const std::optional<Code> value = column.find(text);
    // Another spelling of a number counts only where the value has no rule of its own.
    if (!value || (!labels[*value].by_default && column.label(*value) != text)) continue;
    labels[*value] = text == label ? Label{value} : Label{.text = label};
  }
  if (column.missing) {
    labels[*column.missing] = plan.missing ? Label{.text = *plan.missing} : Label{column.missing};
  }
  if (plan.target_values.empty()) return labels;
  const std::vector<bool> targets = planned_targets(plan, column);
  for (Code value = 0; value < column.values; ++value) {
    if (targets[value]) labels[value] = {value};
  }
  return labels;
}

std::vector<Label> own_labels(const Column& column) {
  std::vector<Label> labels(column.values);
  for (Code value = 0; value < column.values; ++value) labels[value].value = value;
  return labels;
}

std::vector<bool> planned_targets(const ColumnPlan& plan, const Column& column) {
  std::vector<bool> targets(column.values);
  std::set<std::string> keys;
  for (const std::string& text : plan.target_values) {
    if (const std::optional<Code> value = column.find(text)) targets[*value] = true;
    keys.insert(folded(text));
  }
  for (Code value = 0; value < column.texts.size(); ++value) {
    if (keys.contains(folded(column.texts[value]))) targets[value] = true;
  }
  return targets;
}

SheetColumn labelled_column(const Column& column, Kind stored_as, const std::vector<Label>& labels,
                            std::vector<Code> cells) {
  std::vector<Code> code_of(labels.size());
  for (const Code cell : cells) code_of[cell] = 1;
  std::vector<Code> used;
  Strings texts;
  bool unchanged = stored_as == column.kind;
  for (Code index = 0; index < labels.size(); ++index) {
    if (code_of[index] == 0) continue;
    const Label& label = labels[index];
    used.push_back(index);
    texts.push_back(label.value ? column.spelling(*label.value) : label.text);
    unchanged &= label.value.has_value();
  }

  std::vector<std::string_view> views(used.size());
  for (std::size_t at = 0; at < used.size(); ++at) views[at] = texts[at];
  const Ranks ranks = ranks_of(views);
  std::vector<std::size_t> sorted(ranks.distinct);
  for (std::size_t at = 0; at < used.size(); ++at) {
    code_of[used[at]] = ranks.of_item[at];
    sorted[ranks.of_item[at]] = at;
  }
  for (Code& cell : cells) cell = code_of[cell];

  SheetColumn released{.name = column.name,
                       .stored_as = unchanged ? stored_as : Kind::text,
                       .codes = std::move(cells),
                       .declared_text = stored_as == Kind::text};
  for (const std::size_t at : sorted) {
    const std::optional<Code> value = labels[used[at]].value;
    if (released.stored_as == Kind::number) {
      released.numbers.push_back(column.numbers[*value]);
    } else {
      released.texts.push_back(released.stored_as == Kind::text ? views[at] : column.label(*value));
    }
  }
  return released;
}

}  // namespace roughcut
