#include <fmt/format.h>

#include <algorithm>

#include "roughcut/distributed/rows.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut::distributed {
namespace {

std::vector<Count> take_weights(Sheet& sheet, TableOptions options) {
  const auto place = sheet.columns.begin() +
                     static_cast<std::ptrdiff_t>(sheet.column_index(options.weight, "--weight"));
  Sheet lone{.source = sheet.source};
  SheetColumn& column = lone.columns.emplace_back(std::move(*place));
  sheet.columns.erase(place);
  if (sheet.columns.empty()) {
    throw InputError(fmt::format("{} has no columns besides those left out", sheet.source));
  }
  // A table may not be weightless, but a part may, so it is read with one more row.
  column.codes.push_back(static_cast<Code>(column.dictionary_size()));
  column.stored_as == Kind::number ? column.numbers.push_back(1) : column.texts.push_back("1");
  options.cells = {.decimal_mark = options.cells.decimal_mark.value_or('.')};
  std::vector<Count> weights = read_weights(lone, options);
  weights.pop_back();
  return weights;
}

// People are too many for a census, so each cell is given its plain spelling on its own.
void settle_persons(SheetColumn& column, const std::string& source, const CellOptions& options) {
  Strings persons;
  for (Code entry = 0; entry < column.dictionary_size(); ++entry) {
    const std::string cell(trimmed(column.text(entry)));
    const auto is_cell = [&](const std::string& word) { return trimmed(word) == cell; };
    if (is_missing_cell(cell) || std::ranges::any_of(options.missing, is_cell)) {
      throw InputError(fmt::format(
          "{}: column {} is empty in some rows, so --person cannot tell whose they are; fill it "
          "in, or remove those rows",
          source, in_quotes(column.name)));
    }
    const auto number = parse_written_number(cell, options.decimal_mark.value_or('.'));
    persons.push_back(number ? format_number(number->value) : folded(cell));
  }
  column = {.name = column.name, .texts = std::move(persons), .codes = std::move(column.codes)};
}

}  // namespace

Rows read_part(Sheet sheet, const TableOptions& options, const std::string& person) {
  Rows rows{.sheet = std::move(sheet)};
  if (!options.weight.empty()) {
    rows.weights = take_weights(rows.sheet, options);
    std::vector<Row> weighty;
    for (Row row = 0; row < rows.size(); ++row) {
      if (rows.weights[row] > 0) weighty.push_back(row);
    }
    rows = taken(rows, weighty);
  }
  rows = joined({&rows, 1});
  if (person.empty()) return rows;
  settle_persons(rows.sheet.columns[rows.sheet.column_index(person, "--person")], rows.sheet.source,
                 options.cells);
  return joined({&rows, 1});
}

}  // namespace roughcut::distributed
