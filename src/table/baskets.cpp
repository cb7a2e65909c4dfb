#include "roughcut/table/baskets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/cell_notices.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/read_column.hpp"

namespace roughcut {
namespace {

Classes baskets_of_rows(const Sheet& sheet, std::size_t id_column) {
  const Column ids = read_column(Notation(sheet, {}), id_column, Holds::names);
  if (ids.missing) {
    const auto row = std::ranges::find(ids.codes, *ids.missing) - ids.codes.begin();
    throw InputError(fmt::format("{}: column {} is empty, so the item is in no basket; fill it in",
                                 sheet.place(static_cast<Row>(row)), in_quotes(ids.name)));
  }
  const std::span<const Code> codes = ids.codes;
  return classes_of({&codes, 1}, sheet.rows());
}

std::vector<Count> weights_of_baskets(const Sheet& sheet, const Classes& baskets,
                                      const std::vector<Count>& row_weights) {
  std::vector<Count> weights;
  for (Row row = 0; row < row_weights.size(); ++row) {
    const Code basket = baskets.of_row[row];
    if (basket == weights.size()) weights.push_back(row_weights[row]);
    if (weights[basket] != row_weights[row]) {
      throw InputError(fmt::format(
          "{}: the weight is {}, but {} earlier in the same basket; a weight counts whole baskets",
          sheet.place(row), row_weights[row], weights[basket]));
    }
  }
  return weights;
}

void drop_missing_value(Column& column) {
  if (!column.missing) return;
  column.missing.reset();
  --column.values;
  if (!column.numbers.empty()) column.numbers.pop_back();
  for (Strings* strings : {&column.texts, &column.spellings}) {
    if (!strings->empty()) strings->pop_back();
  }
}

// Turns a code for each row into each basket's sorted set of codes.
void gather_items(const Classes& rows, Baskets& baskets) {
  Column& items = baskets.items;
  std::vector<std::size_t> places(rows.size() + 1);
  for (const Code basket : rows.of_row) ++places[basket + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Code> codes(items.codes.size());
  for (Row row = 0; row < codes.size(); ++row) codes[places[rows.of_row[row]]++] = items.codes[row];

  items.codes.clear();
  auto first = codes.begin();
  for (std::size_t basket = 0; basket < rows.size(); ++basket) {
    const auto end = codes.begin() + static_cast<std::ptrdiff_t>(places[basket]);
    std::sort(first, end);
    const auto last = std::unique(first, end);
    items.codes.insert(items.codes.end(), first, last[-1] == items.missing ? last - 1 : last);
    baskets.starts.push_back(items.codes.size());
    first = end;
  }
  drop_missing_value(items);
}

}  // namespace

void BasketOptions::declare(Options& options) {
  options.list({"baskets-by", "ID,ITEM", "Read baskets from a table with a row for each item"}, by);
}

Baskets read_baskets(const Sheet& sheet, const BasketOptions& options, const TableOptions& table,
                     Job& job) {
  if (sheet.basket_lines && !options.by.empty())
    throw InputError("the baskets come one to a line, so --baskets-by has no columns to name");
  if (!sheet.basket_lines && options.by.size() != 2)
    throw InputError("--baskets-by takes two columns: the basket's id and the item, as ID,ITEM");
  if (sheet.basket_lines && !table.weight.empty())
    throw InputError(
        "baskets that come one to a line have no column for --weight; use --baskets-by");
  if (sheet.rows() == 0)
    throw InputError(fmt::format("{} is empty: it has no baskets", sheet.source));
  const std::size_t id = sheet.basket_lines ? 0 : sheet.column_index(options.by[0], "--baskets-by");
  const std::size_t item =
      sheet.basket_lines ? 1 : sheet.column_index(options.by[1], "--baskets-by");
  if (id == item) throw InputError("--baskets-by takes two different columns, as ID,ITEM");

  const Classes rows = baskets_of_rows(sheet, id);
  const std::vector<Count> row_weights = read_weights(sheet, table);
  Baskets baskets{.source = sheet.source, .weights = weights_of_baskets(sheet, rows, row_weights)};
  if (std::ranges::count(baskets.weights, 0) > 0) {
    std::vector<Row> kept;
    for (Row row = 0; row < sheet.rows(); ++row) {
      if (row_weights[row] != 0) kept.push_back(row);
    }
    return read_baskets(take_rows(sheet, kept), options, table, job);
  }
  job.check();
  baskets.items = read_column(Notation(sheet, table.cells), item, Holds::names);
  notice_cells(sheet, baskets.items, /*nominal=*/true, job);
  job.check();
  gather_items(rows, baskets);
  baskets.total_weight = baskets.weights.empty()
                             ? static_cast<Count>(baskets.size())
                             : std::reduce(baskets.weights.begin(), baskets.weights.end());
  return baskets;
}

Sheet make_basket_lines(SheetColumn items, std::vector<Code> baskets) {
  Sheet sheet{.basket_lines = true};
  std::vector<double> ids(baskets.empty() ? 0 : std::ranges::max(baskets) + 1);
  std::iota(ids.begin(), ids.end(), 1);
  sheet.columns.push_back({"basket", Kind::number, {}, std::move(ids), std::move(baskets)});
  items.name = "item";
  sheet.columns.push_back(std::move(items));
  return sheet;
}

std::vector<Row> basket_starts(const Sheet& sheet) {
  const SheetColumn& ids = sheet.columns[0];
  const auto same = [&](Code a, Code b) {
    return a == b || (ids.stored_as == Kind::number ? ids.numbers[a] == ids.numbers[b]
                                                    : ids.texts[a] == ids.texts[b]);
  };
  std::vector<Row> starts;
  for (Row row = 0; row < sheet.rows(); ++row) {
    if (row == 0 || !same(ids.codes[row - 1], ids.codes[row])) starts.push_back(row);
  }
  starts.push_back(static_cast<Row>(sheet.rows()));
  return starts;
}

}  // namespace roughcut
