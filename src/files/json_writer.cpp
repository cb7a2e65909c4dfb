#include "roughcut/files/json_writer.hpp"

#include <cmath>
#include <utility>

#include "roughcut/files/escape.hpp"
#include "roughcut/table/typed_cells.hpp"

namespace roughcut {
namespace {

void write_records(const Sheet& sheet, std::string_view before, std::string_view after,
                   const ByteSink& sink, Job& job) {
  const std::vector<TypedCells> typed = typed_cells(sheet, job);
  const auto spell = [&](std::size_t index, Code code, std::string& out) {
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
  };
  write_rows(sheet,
             {.start = std::string(before) + (sheet.basket_lines ? '[' : '{'),
              .separator = ",",
              .end = (sheet.basket_lines ? ']' : '}') + std::string(after)},
             spell, sink, job);
}

}  // namespace

void write_json_lines(const Sheet& sheet, const ByteSink& sink, Job& job) {
  write_records(sheet, "", "\n", sink, job);
}

void write_json_array(const Sheet& sheet, const ByteSink& sink, Job& job) {
  sink("[");
  bool first = true;
  const auto without_first_comma = [&](std::string_view rows) {
    sink(rows.substr(std::exchange(first, false) ? 1 : 0));
  };
  write_records(sheet, ",\n", "", without_first_comma, job);
  sink("\n]\n");
}

}  // namespace roughcut
