#include "roughcut/files/repeated_header.hpp"

#include <algorithm>
#include <iterator>

#include "roughcut/files/sample_column.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

std::vector<SampleRow> without_repeats_of(const SampleRow& header,
                                          std::span<const SampleRow> rows) {
  std::vector<SampleRow> others;
  std::ranges::remove_copy(rows, std::back_inserter(others), header.cells, &SampleRow::cells);
  if (others.size() == rows.size()) return others;
  const std::vector<SampleColumn> columns = sample_columns(others, header.cells.size());
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const std::string_view name = header.cells[place];
    if (columns[place].holds_numerals() && !is_number_or_date(name) && !is_missing_cell(name) &&
        !is_stand_in(name))
      return others;
  }
  return {rows.begin(), rows.end()};
}

void drop_repeated_headers(Sheet& sheet, Job& job) {
  constexpr std::size_t fewest_rows_a_file = 4;
  const auto holds_its_name = [](const SheetColumn& column) {
    return column.texts.bytes().find(column.name) != std::string_view::npos;
  };
  if (sheet.columns.size() < 2 || !std::ranges::all_of(sheet.columns, holds_its_name)) return;
  std::vector<Row> kept;
  std::vector<Row> repeats;
  for (Row row = 0; row < sheet.rows(); ++row) {
    const auto has_name = [row](const SheetColumn& column) {
      return column.texts[column.codes[row]] == column.name;
    };
    (std::ranges::all_of(sheet.columns, has_name) ? repeats : kept).push_back(row);
  }
  if (repeats.empty() || repeats.size() * fewest_rows_a_file > kept.size()) return;
  job.notice(sheet.place(repeats[0]) + ": the header comes again, and is skipped wherever it does");
  sheet = take_rows(sheet, kept);
}

}  // namespace roughcut
