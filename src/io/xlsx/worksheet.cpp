#include "roughcut/io/xlsx/worksheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/files/basket_lines.hpp"
#include "roughcut/files/margin_rows.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut::xlsx {
namespace {

std::vector<SampleRow> take_sample(const RowSource& rows, std::size_t first_line) {
  std::vector<SampleRow> sample;
  std::size_t length = 0;
  rows([&](const WorksheetRow& row) {
    if (row.line < first_line) return true;
    sample.push_back(static_cast<const SampleRow&>(row));
    length = std::max(length, row.cells.size());
    return sample.size() < sample_rows;
  });
  for (SampleRow& row : sample) row.cells.resize(length);
  return sample;
}

// True numbers have no notation, so --decimal must not reread them. Dates and padded codes stay.
void store_as_numbers(SheetColumn& column) {
  std::vector<double> numbers;
  for (Code code = 0; code < column.texts.size(); ++code) {
    const auto number = parse_number(column.texts[code]);
    if (!number && !column.texts[code].empty()) return;
    numbers.push_back(number.value_or(std::nan("")));
  }
  if (std::ranges::all_of(numbers, [](double number) { return std::isnan(number); })) return;
  column.stored_as = Kind::number;
  column.numbers = std::move(numbers);
  column.texts = {};
}

}  // namespace

void read_rows(Archive& archive, const std::string& part, const Cells& cells,
               const std::string& source, const VisitRow& visit) {
  WorksheetRow row;
  std::string text;
  std::size_t last_filled = 0;
  const auto place = [&] { return fmt::format("{}, row {}", source, row.line); };
  archive.for_each(part, "sheetData", "row", [&](pugi::xml_node node) {
    row.line = node.attribute("r").as_uint(row.line + 1);
    row.cells.clear();
    row.strings.clear();
    std::size_t column = 0;  // From 1.
    for (const pugi::xml_node element : node) {
      if (!is_named(element.name(), "c")) continue;
      const Cell cell(element);
      std::size_t named = 0;
      for (const char letter : cell.place) {
        if (letter < 'A' || letter > 'Z') break;
        named = std::min(named * 26 + (letter - 'A' + 1), most_columns + 1);
      }
      column = named == 0 ? column + 1 : named;
      if (column > most_columns) archive.refuse("a cell lies beyond the last column");
      if (!cells.read(cell, text)) {
        throw InputError(place() +
                         ": a formula has no saved result; open the workbook in a "
                         "spreadsheet program and save it");
      }
      check_cell_size(text.size(), place);
      if (text.empty()) continue;
      if (row.cells.size() < column) row.cells.resize(column);
      if (!cell.is_number()) row.strings.push_back(column - 1);
      row.cells[column - 1] = std::move(text);
    }
    if (row.cells.empty()) return true;
    row.after_blank = std::exchange(last_filled, row.line) + 1 < row.line;
    return visit(row);
  });
}

Sheet read_table_rows(const RowSource& rows, const std::string& source, const FileOptions& options,
                      Job& job) {
  const std::vector<SampleRow> sample = take_sample(rows, options.header_row.value_or(0));
  if (sample.empty()) throw InputError(source + " is empty: it has no header and no rows");
  const std::size_t titles = options.header_row ? 0 : find_header(sample);
  const SampleRow& header = sample[titles];
  if (titles > 0) {
    job.notice(fmt::format("{}: the header is in row {}; what is above it is skipped as a title",
                           source, header.line));
  }
  Sheet sheet{.source = source};
  std::vector<ColumnBuilder> columns(header.cells.size());
  std::vector<bool> has_strings(most_columns);
  Row count = 0;
  std::size_t last_line = header.line;
  rows([&](const WorksheetRow& row) {
    if (row.line <= header.line) return true;
    job.check();
    if (const std::size_t gap = row.line - std::exchange(last_line, row.line) - 1;
        options.keep_empty_rows && gap < most_rows) {
      sheet.places.mark(count, row.line - gap);
      count += gap;
    }
    sheet.places.mark(count, row.line);
    if (columns.size() < row.cells.size()) {
      job.require_memory(row.cells.size() * count * sizeof(Code));
      columns.resize(row.cells.size());
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
      columns[index].pad(count);
      columns[index].add(index < row.cells.size() ? row.cells[index] : std::string_view());
    }
    for (const std::size_t index : row.strings) has_strings[index] = true;
    check_shape(source, columns.size(), ++count);
    return true;
  });
  for (std::size_t index = 0; index < columns.size(); ++index) {
    sheet.columns.push_back(
        std::move(columns[index]).finish(index < header.cells.size() ? header.cells[index] : ""));
  }
  if (!options.header_row) check_margin_rows(sheet, header.line, job);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!has_strings[index]) store_as_numbers(sheet.columns[index]);
  }
  settle_names(sheet);
  return sheet;
}

Sheet read_basket_rows(const RowSource& rows, const std::string& source, const FileOptions& options,
                       Job& job) {
  const auto read = [&](std::size_t skipped, BasketLinesBuilder& builder) {
    rows([&](const WorksheetRow& row) {
      if (row.line <= skipped) return true;
      for (const std::string& item : row.cells) builder.add(item);
      builder.end_basket(row.line, row.after_blank);
      return true;
    });
  };
  return read_below_titles(source, "row", options.header_row, job, read);
}

}  // namespace roughcut::xlsx
