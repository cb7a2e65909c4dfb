#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <utility>

#include "roughcut/files/basket_lines.hpp"
#include "roughcut/files/header_row.hpp"
#include "roughcut/files/margin_rows.hpp"
#include "roughcut/io/xlsx/cells.hpp"
#include "roughcut/io/xlsx/workbook.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace xlsx {
namespace {

// The parts that one part refers to.
struct Relations {
  std::map<std::string, std::string> by_id;
  std::map<std::string, std::string> by_type;  // By the type's last word: `styles`.

  Relations(Archive& archive, const std::filesystem::path& part) {
    const std::filesystem::path folder = part.parent_path();
    const auto list = archive.document((folder / "_rels" / part.filename()).string() + ".rels");
    for (const pugi::xml_node relation : list.document_element()) {
      const std::string target =
          (folder / relation.attribute("Target").value()).lexically_normal().relative_path();
      const std::string type = relation.attribute("Type").value();
      by_type[type.substr(type.rfind('/') + 1)] = target;
      if (type.ends_with("/worksheet")) by_id[relation.attribute("Id").value()] = target;
    }
  }
};

struct Worksheets {
  Strings names;
  std::vector<std::string> parts;
  std::vector<bool> hidden;
};

Worksheets list_worksheets(pugi::xml_node workbook, const Relations& relations) {
  Worksheets sheets;
  for (const pugi::xml_node sheet : child(workbook, "sheets")) {
    const auto id = sheet.find_attribute([](auto each) { return is_named(each.name(), "id"); });
    const auto part = relations.by_id.find(id.value());
    if (part == relations.by_id.end()) continue;
    sheets.names.push_back(sheet.attribute("name").value());
    sheets.parts.push_back(part->second);
    sheets.hidden.push_back(std::string_view(sheet.attribute("state").as_string("visible")) !=
                            "visible");
  }
  return sheets;
}

struct WorksheetRow : SampleRow {
  std::vector<std::size_t> strings;  // The columns whose cells are stored as text.
};

// Calls `visit` with each row that is not blank, until it returns false.
void read_rows(Archive& archive, const std::string& part, const Cells& cells,
               const std::string& source, const std::function<bool(const WorksheetRow&)>& visit) {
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

using RowSource = std::function<void(const std::function<bool(const WorksheetRow&)>&)>;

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

std::size_t named_worksheet(const Worksheets& sheets, std::string_view wanted,
                            const std::string& source) {
  if (const auto index = find_name(wanted, sheets.names)) return *index;
  std::size_t number = 0;
  const bool is_number = std::from_chars(wanted.begin(), wanted.end(), number).ptr == wanted.end();
  if (is_number && number >= 1 && number <= sheets.parts.size()) return number - 1;
  throw InputError(fmt::format("{} has no sheet {}, which --sheet names; {}", source,
                               in_quotes(wanted), suggestion(wanted, sheets.names)));
}

// The first visible sheet that has two rows of two cells, and so is no mere cover or note.
std::size_t first_table(const Worksheets& sheets,
                        const std::function<RowSource(std::size_t)>& rows_of) {
  for (std::size_t index = 0; index < sheets.parts.size(); ++index) {
    if (sheets.hidden[index]) continue;
    int wide_rows = 0;
    rows_of(index)([&](const WorksheetRow& row) {
      if (std::ssize(row.cells) - std::ranges::count(row.cells, std::string()) > 1) ++wide_rows;
      return wide_rows < 2;
    });
    if (wide_rows == 2) return index;
  }
  return (std::ranges::find(sheets.hidden, false) - sheets.hidden.begin()) % sheets.parts.size();
}

}  // namespace
}  // namespace xlsx

Sheet parse_workbook(std::string_view bytes, const std::string& source, const FileOptions& options,
                     Job& job) {
  using namespace xlsx;
  Archive archive(bytes, source, job);
  const std::string main_part = Relations(archive, "").by_type["officeDocument"];
  const pugi::xml_document document = archive.document(main_part);
  const pugi::xml_node workbook = document.document_element();
  Relations relations(archive, main_part);
  const Worksheets sheets = list_worksheets(workbook, relations);
  if (sheets.parts.empty()) archive.refuse("it has no worksheet");
  const Cells cells(archive, relations.by_type["sharedStrings"], relations.by_type["styles"],
                    child(workbook, "workbookPr").attribute("date1904").as_bool());

  const auto name_of = [&](std::size_t index) {
    return sheets.parts.size() == 1 ? source : source + ", sheet " + in_quotes(sheets.names[index]);
  };
  const auto rows_of = [&](std::size_t index) -> RowSource {
    return [&, index](const auto& visit) {
      read_rows(archive, sheets.parts[index], cells, name_of(index), visit);
    };
  };
  std::size_t chosen = 0;
  if (!options.sheet.empty()) {
    chosen = named_worksheet(sheets, options.sheet, source);
  } else if (sheets.parts.size() > 1) {
    chosen = first_table(sheets, rows_of);
    job.notice(fmt::format("reading {}; --sheet chooses another", name_of(chosen)));
  }
  return options.baskets ? read_basket_rows(rows_of(chosen), name_of(chosen), options, job)
                         : read_table_rows(rows_of(chosen), name_of(chosen), options, job);
}

}  // namespace roughcut
