#include "roughcut/table/baskets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/basket_items.hpp"
#include "roughcut/table/basket_tables.hpp"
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

// Puts each basket's rows together, and returns where each starts, and the end.
std::vector<Row> group_rows(const Classes& baskets, std::vector<Code>& codes) {
  std::vector<Row> starts(baskets.size() + 1);
  for (const Code basket : baskets.of_row) ++starts[basket + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (std::ranges::is_sorted(baskets.of_row)) return starts;
  std::vector<Row> places = starts;
  const std::vector<Code> scattered = codes;
  for (Row row = 0; row < codes.size(); ++row)
    codes[places[baskets.of_row[row]]++] = scattered[row];
  return starts;
}

// Turns the codes from each start on into a sorted set.
void make_sets(const std::vector<Row>& starts, Baskets& baskets, Job& job) {
  constexpr std::size_t chunk_size = 1 << 12;
  const std::size_t count = starts.size() - 1;
  Column& items = baskets.items;
  Code* const codes = items.codes.data();
  job.parallel_chunks(count, chunk_size, [&](const Chunk& chunk) {
    job.check();
    for (std::size_t basket = chunk.begin; basket < chunk.end; ++basket)
      std::sort(codes + starts[basket], codes + starts[basket + 1]);
  });
  std::size_t kept = 0;
  baskets.starts.reserve(starts.size());
  for (std::size_t basket = 0; basket < count; ++basket) {
    const std::size_t first = kept;
    for (Row row = starts[basket]; row < starts[basket + 1]; ++row) {
      if (codes[row] != items.missing && (kept == first || codes[row] != codes[kept - 1]))
        codes[kept++] = codes[row];
    }
    baskets.starts.push_back(kept);
  }
  items.codes.resize(kept);
  drop_missing_value(items);
}

}  // namespace

void BasketOptions::declare(Options& options) {
  options.list({"baskets-by", "ID,ITEM", "Read baskets from a table with a row for each item"}, by);
}

std::vector<std::size_t> columns_beside_baskets(const Sheet& sheet, const BasketOptions& baskets,
                                                const TableOptions& table) {
  if (baskets.by.empty()) return {};
  std::vector<bool> named(sheet.columns.size());
  for (const std::string& name : baskets.by) named[sheet.column_index(name, "--baskets-by")] = true;
  if (!table.weight.empty()) named[sheet.column_index(table.weight, "--weight")] = true;
  const Strings names = sheet.names();
  for (const std::string& name : table.ignore) {
    if (const auto place = find_name(name, names)) named[*place] = true;
  }
  std::vector<std::size_t> others;
  for (std::size_t place = 0; place < named.size(); ++place) {
    if (!named[place]) others.push_back(place);
  }
  return others;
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

  const Classes rows = sheet.basket_lines ? Classes() : baskets_of_rows(sheet, id);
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
  const std::optional<Sheet> bought =
      sheet.basket_lines ? std::nullopt
                         : without_absent_items(sheet, item, rows.size(),
                                                columns_beside_baskets(sheet, options, table), job);
  const Sheet& cells = bought ? *bought : sheet;
  baskets.items = options.as_written
                      ? read_column(cells, item, table.cells, Kind::text)
                      : read_column(Notation(cells, table.cells), item, Holds::names);
  if (!options.as_written) notice_cells(cells, baskets.items, /*nominal=*/true, job);
  job.check();
  make_sets(sheet.basket_lines ? basket_starts(sheet) : group_rows(rows, baskets.items.codes),
            baskets, job);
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

void settle_baskets(Sheet& sheet, bool wanted, bool raw, Job& job) {
  if (wanted && !sheet.basket_lines && sheet.rows() > 0) sheet = baskets_of_table(sheet, job);
  if (sheet.basket_lines && !raw) tidy_basket_items(sheet, job);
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
