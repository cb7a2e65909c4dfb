#include "roughcut/table/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

std::string SheetColumn::text(Code code) const {
  if (stored_as != Kind::number) return std::string(texts[code]);
  return std::isnan(numbers[code]) ? std::string() : format_number(numbers[code]);
}

Code SheetColumn::add_empty_entry() {
  stored_as == Kind::number ? numbers.push_back(std::nan("")) : texts.push_back({});
  return static_cast<Code>(dictionary_size() - 1);
}

void RowPlaces::mark(Row row, std::size_t line) {
  const Mark last = marks_.empty() ? Mark{0, 1} : marks_.back();
  if (last.line + (row - last.row) != line) marks_.push_back({row, line});
}

std::size_t RowPlaces::line(Row row) const {
  const auto after = std::ranges::upper_bound(marks_, row, {}, &Mark::row);
  const Mark last = after == marks_.begin() ? Mark{0, 1} : after[-1];
  return last.line + (row - last.row);
}

Strings Sheet::names() const {
  Strings all;
  for (const SheetColumn& column : columns) all.push_back(column.name);
  return all;
}

std::string Sheet::place(Row row) const {
  return fmt::format("{}, {} {}", source, places.unit, places.line(row));
}

std::size_t Sheet::column_index(std::string_view name, std::string_view option) const {
  thread_local std::size_t last_found = 0;  // Only where the search starts.
  for (std::size_t step = 0; step < columns.size(); ++step) {
    const std::size_t place = (last_found + step) % columns.size();
    if (columns[place].name == name) return last_found = place;
  }
  return find_column(name, names(), source, option);
}

Sheet make_sheet(const std::vector<std::string>& header,
                 const std::vector<std::vector<std::string>>& rows) {
  Sheet sheet;
  std::vector<ColumnBuilder> builders(header.size());
  for (Row row = 0; row < rows.size(); ++row) {
    if (rows[row].size() != header.size()) {
      throw InputError(fmt::format("{} has {} cells, but the header has {}", sheet.place(row),
                                   rows[row].size(), header.size()));
    }
    for (std::size_t index = 0; index < header.size(); ++index)
      builders[index].add(rows[row][index]);
  }
  for (std::size_t index = 0; index < header.size(); ++index)
    sheet.columns.push_back(std::move(builders[index]).finish(header[index]));
  return sheet;
}

void settle_names(Sheet& sheet) {
  Dictionary names;
  std::vector<SheetColumn> kept;
  std::vector<std::size_t> positions;
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    SheetColumn& column = sheet.columns[index];
    column.name = std::string(trimmed(column.name));
    if (column.name.empty()) {
      const auto is_empty = [&](Code code) { return trimmed(column.text(code)).empty(); };
      if (std::ranges::all_of(column.codes, is_empty)) continue;
      column.name = fmt::format("column {}", index + 1);
    }
    if (const Code first = names.code_of(column.name); first < kept.size()) {
      throw InputError(fmt::format("{}: the name {} is repeated, in columns {} and {}; rename one",
                                   sheet.source, in_quotes(column.name), positions[first],
                                   index + 1));
    }
    kept.push_back(std::move(column));
    positions.push_back(index + 1);
  }
  sheet.columns = std::move(kept);
}

void check_shape(std::string_view place, std::size_t columns, std::size_t rows) {
  if (columns > limits::columns) {
    throw InputError(
        fmt::format("{}: more columns than the limit of {}; for sets of items, use "
                    "--baskets",
                    place, limits::columns));
  }
  if (rows > limits::rows) {
    throw InputError(
        fmt::format("{}: more rows than the limit of {}; count equal rows in a "
                    "--weight column",
                    place, limits::rows));
  }
}

Sheet take_rows(const Sheet& sheet, std::span<const Row> rows) {
  Sheet taken{.source = sheet.source,
              .dialect = sheet.dialect,
              .basket_lines = sheet.basket_lines,
              .header_is_stated = sheet.header_is_stated};
  taken.places.unit = sheet.places.unit;
  for (Row row = 0; row < rows.size(); ++row) taken.places.mark(row, sheet.places.line(rows[row]));
  const auto take = [&](const SheetColumn& column) {
    std::vector<Code> codes(rows.size());
    std::ranges::transform(rows, codes.begin(), [&](Row row) { return column.codes[row]; });
    return SheetColumn{column.name,      column.stored_as,      column.texts,        column.numbers,
                       std::move(codes), column.typed_numerals, column.declared_text};
  };
  std::ranges::transform(sheet.columns, std::back_inserter(taken.columns), take);
  std::ranges::transform(sheet.index, std::back_inserter(taken.index), take);
  taken.unread = sheet.unread;
  taken.hidden = sheet.hidden;
  return taken;
}

}  // namespace roughcut
