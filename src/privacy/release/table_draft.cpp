#include <algorithm>
#include <numeric>

#include "roughcut/privacy/release/draft.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/ranks.hpp"

namespace roughcut {
namespace {

// Each row's place among the distinct rows. Dictionaries are sorted, so codes compare as texts do;
// they are packed side by side into one key, which is sorted only when it is full.
Ranks ranks_of_rows(std::span<const SheetColumn* const> columns) {
  const std::size_t rows = columns[0]->codes.size();
  std::vector<double> keys(rows);
  double range = 1;
  for (const SheetColumn* column : columns) {
    const auto size = static_cast<double>(column->dictionary_size());
    if (range * size >= largest_exact_whole) {
      Ranks ranks = ranks_of(keys);
      if (ranks.distinct == rows) return ranks;
      keys.assign(ranks.of_item.begin(), ranks.of_item.end());
      range = ranks.distinct;
    }
    for (std::size_t row = 0; row < rows; ++row) keys[row] = keys[row] * size + column->codes[row];
    range *= size;
  }
  return ranks_of(keys);
}

void sort_and_merge(TableDraft& draft, const Plan& plan) {
  // The known columns come first, so that each group's rows stand together.
  std::vector<SheetColumn*> columns;
  for (const bool known : {true, false}) {
    for (std::size_t index = 0; index < draft.columns.size(); ++index) {
      if ((plan.columns[index].role == ColumnPlan::Role::known) == known) {
        columns.push_back(&draft.columns[index]);
      }
    }
  }
  if (draft.person) columns.push_back(&*draft.person);
  const Ranks ranks = ranks_of_rows(columns);

  std::vector<Row> example(ranks.distinct);
  std::vector<Count> weights(ranks.distinct);
  for (Row row = 0; row < ranks.of_item.size(); ++row) {
    example[ranks.of_item[row]] = row;
    weights[ranks.of_item[row]] += draft.weights.empty() ? 1 : draft.weights[row];
  }
  std::vector<Row> order;
  if (draft.weights.empty()) {
    for (Code rank = 0; rank < ranks.distinct; ++rank) {
      order.insert(order.end(), weights[rank], example[rank]);
    }
  } else {
    order = std::move(example);
    draft.weights = std::move(weights);
  }
  std::vector<Code> codes;
  for (SheetColumn* column : columns) {
    codes.resize(order.size());
    std::ranges::transform(order, codes.begin(), [&](Row row) { return column->codes[row]; });
    std::swap(codes, column->codes);
  }
}

}  // namespace

SheetColumn weight_column(const Plan& plan, const Sheet& source, std::span<const Count> weights) {
  const SheetColumn& original = source.columns[source.column_index(plan.weight, "the plan")];
  SheetColumn column{.name = original.name, .stored_as = original.stored_as};
  for (const Count weight : weights) {
    column.codes.push_back(static_cast<Code>(column.codes.size()));
    if (column.stored_as == Kind::number) {
      column.numbers.push_back(static_cast<double>(weight));
    } else {
      column.texts.push_back(std::to_string(weight));
    }
  }
  return column;
}

Sheet arranged_table(TableDraft draft, const Plan& plan, const Sheet& source, bool keep_order) {
  if (!keep_order) sort_and_merge(draft, plan);
  if (!draft.weights.empty()) draft.columns.push_back(weight_column(plan, source, draft.weights));

  std::vector<std::pair<std::size_t, SheetColumn*>> places;
  places.reserve(draft.columns.size());
  for (SheetColumn& column : draft.columns) {
    places.emplace_back(source.column_index(column.name, "the plan"), &column);
  }
  std::ranges::sort(places);
  Sheet sheet{.source = "the release", .dialect = source.dialect};
  for (const auto& [place, column] : places) sheet.columns.push_back(std::move(*column));
  if (draft.person) sheet.columns.push_back(std::move(*draft.person));
  return sheet;
}

Sheet without_person(Sheet sheet, const Plan& plan, const Sheet& source) {
  sheet.columns.pop_back();
  if (plan.weight.empty()) return sheet;
  // Equal rows of different people are still apart, and would tell how many people there are.
  TableDraft draft{.weights = read_weights(sheet, {.weight = plan.weight})};
  std::vector<std::size_t> places;
  places.reserve(plan.columns.size());
  for (const ColumnPlan& column : plan.columns) {
    places.push_back(sheet.column_index(column.name, "the plan"));
  }
  for (const std::size_t place : places) draft.columns.push_back(std::move(sheet.columns[place]));
  return arranged_table(std::move(draft), plan, source, /*keep_order=*/false);
}

}  // namespace roughcut
