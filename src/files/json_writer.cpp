#include "roughcut/files/json_writer.hpp"

#include <cmath>
#include <utility>

#include "roughcut/files/escape.hpp"
#include "roughcut/table/typed_cells.hpp"

namespace roughcut {
namespace {

void write_rows(const Sheet& sheet, std::string_view before, std::string_view after,
                const ByteSink& sink, Job& job) {
  std::vector<TypedCells> typed;
  typed.reserve(sheet.columns.size());
  for (const SheetColumn& column : sheet.columns)
    typed.push_back(typed_cells(column, sheet.dialect));
  const RowWriter rows(sheet, job, [&](std::size_t index, Code code, std::string& out) {
    const std::string text = sheet.columns[index].text(code);
    const auto& [type, values] = typed[index];
    const bool is_null = type == CellType::text ? text.empty() : std::isnan(values[code]);
    if (sheet.basket_lines && is_null) return;
    if (!sheet.basket_lines) {
      append_json_string(out, sheet.columns[index].name);
      out += ':';
    }
    const bool is_bare =
        type == CellType::whole || type == CellType::real || type == CellType::boolean;
    if (is_null) {
      out += "null";
    } else if (is_bare && std::isfinite(values[code])) {
      out += text;
    } else {
      append_json_string(out, text);
    }
  });
  rows.write({.start = std::string(before) + (sheet.basket_lines ? '[' : '{'),
              .separator = ",",
              .end = (sheet.basket_lines ? ']' : '}') + std::string(after)},
             sink);
}

}  // namespace

void write_json_lines(const Sheet& sheet, const ByteSink& sink, Job& job) {
  write_rows(sheet, "", "\n", sink, job);
}

void write_json_array(const Sheet& sheet, const ByteSink& sink, Job& job) {
  sink("[");
  bool first = true;
  const auto without_first_comma = [&](std::string_view rows) {
    sink(rows.substr(std::exchange(first, false) ? 1 : 0));
  };
  write_rows(sheet, ",\n", "", without_first_comma, job);
  sink("\n]\n");
}

}  // namespace roughcut
