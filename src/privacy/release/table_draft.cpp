#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "roughcut/privacy/members.hpp"
#include "roughcut/privacy/release/draft.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/ranks.hpp"
#include "roughcut/table/table.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

// Each row's place among the distinct rows. Dictionaries are sorted, so codes compare as texts do;
// they are packed side by side into one key, which is sorted only when it is full.
Ranks ranks_of_rows(std::span<const std::span<const Code>> columns) {
  const std::size_t rows = columns[0].size();
  std::vector<double> keys(rows);
  double range = 1;
  for (const std::span<const Code> codes : columns) {
    const double size = std::ranges::max(codes) + 1.0;
    if (range * size >= largest_exact_whole) {
      Ranks ranks = ranks_of(keys);
      if (ranks.distinct == rows) return ranks;
      keys.assign(ranks.of_item.begin(), ranks.of_item.end());
      range = ranks.distinct;
    }
    for (std::size_t row = 0; row < rows; ++row) keys[row] = keys[row] * size + codes[row];
    range *= size;
  }
  return ranks_of(keys);
}

void set_group_means(SheetColumn& column, std::span<const std::span<const Code>> known) {
  const Classes groups = classes_of(known, column.codes.size());
  const Members members(groups.of_row, groups.size());
  std::vector<double> means;
  std::vector<double> numbers;
  for (Code group = 0; group < groups.size(); ++group) {
    numbers.clear();
    for (const Row row : members[group]) numbers.push_back(column.numbers[column.codes[row]]);
    // In one order, so that not even the last digit tells the source's.
    std::ranges::sort(numbers);
    const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
    means.push_back(
        parse_number(fmt::format("{:.10g}", sum / static_cast<double>(numbers.size()))).value());
  }
  const Ranks ranks = ranks_of(means);
  column.numbers.resize(ranks.distinct);
  for (Code group = 0; group < groups.size(); ++group) {
    column.numbers[ranks.of_item[group]] = means[group];
  }
  std::ranges::transform(groups.of_row, column.codes.begin(),
                         [&](Code group) { return ranks.of_item[group]; });
}

void write_as_text(SheetColumn& column, char decimal_mark) {
  for (const double number : std::exchange(column.numbers, {})) {
    std::string text = format_number(number);
    std::ranges::replace(text, '.', decimal_mark);
    column.texts.push_back(text);
  }
  column.stored_as = Kind::text;
}

// The known sides come first among the keys, so that each group's rows stand together.
void sort_and_merge(TableDraft& draft, std::vector<std::span<const Code>> keys, const Plan& plan) {
  std::vector<SheetColumn*> columns;
  for (std::size_t index = 0; index < draft.columns.size(); ++index) {
    columns.push_back(&draft.columns[index]);
    const ColumnPlan& rules = plan.columns[index];
    if (rules.role != ColumnPlan::Role::known || !rules.target_values.empty()) {
      keys.emplace_back(columns.back()->codes);
    }
  }
  if (draft.person) columns.push_back(&*draft.person);
  if (draft.person) keys.emplace_back(draft.person->codes);
  const Ranks ranks = ranks_of_rows(keys);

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

std::string known_side(const std::string& cell, const ColumnPlan& column) {
  return std::ranges::binary_search(column.target_values, cell) ? std::string(root_label) : cell;
}

std::vector<std::vector<Code>> known_sides(const TableDraft& draft, const Plan& plan) {
  std::vector<std::vector<Code>> sides;
  for (std::size_t index = 0; index < draft.columns.size(); ++index) {
    const ColumnPlan& rules = plan.columns[index];
    if (rules.role != ColumnPlan::Role::known) continue;
    const SheetColumn& column = draft.columns[index];
    std::vector<Code>& side = sides.emplace_back(column.codes);
    if (rules.target_values.empty()) continue;
    std::vector<Code> shown(column.dictionary_size());
    for (Code entry = 0; entry < shown.size(); ++entry) {
      shown[entry] = known_side(column.text(entry), rules) == root_label ? 0 : entry + 1;
    }
    for (Code& code : side) code = shown[code];
  }
  return sides;
}

void arrange(TableDraft& draft, const Plan& plan, bool keep_order) {
  const std::vector<std::vector<Code>> sides = known_sides(draft, plan);
  const std::vector<std::span<const Code>> known(sides.begin(), sides.end());
  for (std::size_t index = 0; index < draft.columns.size(); ++index) {
    if (plan.columns[index].role == ColumnPlan::Role::sampling_weight) {
      set_group_means(draft.columns[index], known);
    }
  }
  if (!keep_order) sort_and_merge(draft, known, plan);
}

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
  arrange(draft, plan, keep_order);
  for (std::size_t index = 0; index < draft.columns.size(); ++index) {
    if (plan.columns[index].role != ColumnPlan::Role::sampling_weight) continue;
    SheetColumn& means = draft.columns[index];
    if (source.columns[source.column_index(means.name, "the plan")].stored_as != Kind::number) {
      write_as_text(means, draft.decimal_mark);
    }
  }
  if (!draft.weights.empty()) draft.columns.push_back(weight_column(plan, source, draft.weights));

  std::vector<std::pair<std::size_t, SheetColumn*>> places;
  places.reserve(draft.columns.size());
  for (SheetColumn& column : draft.columns) {
    places.emplace_back(source.column_index(column.name, "the plan"), &column);
  }
  std::ranges::sort(places);
  Sheet sheet{.source = "the release", .dialect = source.dialect};
  for (const auto& [place, column] : places) {
    column->declared_text &= source.columns[place].declared_text;
    sheet.columns.push_back(std::move(*column));
  }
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
