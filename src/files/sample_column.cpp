#include "roughcut/files/sample_column.hpp"

#include <algorithm>

#include "roughcut/table/dates.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

bool is_stand_in(std::string_view cell) {
  constexpr std::string_view words[] = {"*",       "-",       ".",    "unknown", "unk",
                                        "refused", "missing", "none", "n.a.",    "n.d."};
  return std::ranges::any_of(words, [&](std::string_view word) { return spells(cell, word); });
}

bool is_number_or_date(std::string_view cell) {
  return parse_written_number(cell) || parse_date(cell, DateOrder::day_first) ||
         parse_date(cell, DateOrder::month_first);
}

std::vector<SampleColumn> sample_columns(std::span<const SampleRow> rows, std::size_t width) {
  std::vector<SampleColumn> columns(width);
  for (const SampleRow& row : rows) {
    for (std::size_t place = 0; place < std::min(width, row.cells.size()); ++place) {
      const std::string_view cell = row.cells[place];
      if (is_missing_cell(cell) || is_stand_in(cell)) continue;
      SampleColumn& column = columns[place];
      column.values.insert(cell);
      ++column.filled;
      if (is_number_or_date(cell)) ++column.numerals;
    }
  }
  return columns;
}

}  // namespace roughcut
