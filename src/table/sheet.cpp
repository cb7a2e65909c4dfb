#include "roughcut/table/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

std::string SheetColumn::text(Code code) const {
  if (stored_as != Kind::number) return std::string(texts[code]);
  return std::isnan(numbers[code]) ? std::string() : format_number(numbers[code]);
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

std::string Sheet::place(Row row) const {
  return fmt::format("{}, {} {}", source, places.unit, places.line(row));
}

std::size_t Sheet::column_index(std::string_view name, std::string_view option) const {
  Strings names;
  for (const SheetColumn& column : columns) names.push_back(column.name);
  return find_column(name, names, source, option);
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

Sheet take_rows(const Sheet& sheet, std::span<const Row> rows) {
  Sheet taken{.source = sheet.source, .dialect = sheet.dialect, .basket_lines = sheet.basket_lines};
  taken.places.unit = sheet.places.unit;
  for (Row row = 0; row < rows.size(); ++row) taken.places.mark(row, sheet.places.line(rows[row]));
  for (const SheetColumn& column : sheet.columns) {
    taken.columns.push_back({column.name, column.stored_as, column.texts, column.numbers,
                             std::vector<Code>(rows.size())});
    std::ranges::transform(rows, taken.columns.back().codes.begin(),
                           [&](Row row) { return column.codes[row]; });
  }
  return taken;
}

}  // namespace roughcut
