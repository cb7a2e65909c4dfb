#include "roughcut/model/item_checks.hpp"

#include <algorithm>

#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {

ItemChecks::ItemChecks(const Training& training, const CutOptions& cuts, Job& job)
    : training_(training) {
  Table table = training.table;
  table.columns.push_back(training.target);
  table.nominal.push_back(true);
  Taxonomies taxonomies = training.taxonomies;
  taxonomies.emplace_back();

  // The labels are taken as they are: `find_target` would merge those that differ only in case.
  Target target{.decisions = training.target.codes,
                .whole_column = true,
                .columns = {training.table.columns.size()},
                .codes = {std::vector<bool>(training.target.values, true)}};
  for (Code label = 0; label < training.target.values; ++label) {
    target.conclusions.push_back({{{training.target.name, training.target.label(label)}}});
  }
  std::vector<std::size_t> columns;
  for (const std::size_t column : condition_columns(table, target)) {
    if (!is_left_out(table, taxonomies, column)) {
      columns.push_back(column);
    } else if (cuts.cuts.empty()) {
      table.nominal[column] = true;  // So that no cut points are sought and announced for it.
    }
  }
  cut_points_ = cut_numbers(table, taxonomies, target, cuts, job);
  data_ = itemize(table, taxonomies, target, columns);
  drop_missing_items();
}

void ItemChecks::drop_missing_items() {
  const ItemRows& all = data_.rows;
  ItemRows rows{.parents = all.parents, .conclusions = all.conclusions};
  for (std::size_t row = 0; row < all.size(); ++row) {
    std::ranges::copy_if(all[row], std::back_inserter(rows.items), [&](Item item) {
      return data_.vocabulary.conditions[item].form != ItemMeaning::Form::missing;
    });
    rows.end_row(all.weights[row], all.decisions[row]);
  }
  data_.rows = std::move(rows);
}

Checks ItemChecks::checks_of(std::span<const Item> items) const {
  Checks checks;
  for (const Item item : items) checks.push_back(check_of(data_.vocabulary.conditions[item]));
  return checks;
}

Check ItemChecks::check_of(const ItemMeaning& condition) const {
  Check check{.feature = condition.column};
  const auto points =
      std::ranges::lower_bound(cut_points_, condition.column, {}, &ColumnCuts::index);
  const std::optional<Taxonomy>& taxonomy = training_.taxonomies[condition.column];
  if (points != cut_points_.end() && points->index == condition.column) {
    const Interval interval = points->interval(condition.node);
    check.low = interval.low.value_or(check.low);
    check.high = interval.high.value_or(check.high);
  } else if (taxonomy && !taxonomy->is_leaf(condition.node)) {
    check.values = taxonomy->values_under(condition.node);
    std::erase(check.values, training_.table.columns[condition.column].missing);
    std::ranges::sort(check.values);
    check.node = condition.label;
  } else {
    check.values = {condition.node};
  }
  return check;
}

}  // namespace roughcut
