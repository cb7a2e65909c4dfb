#include <cmath>
#include <set>

#include "roughcut/files/arff.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/typed_cells.hpp"
#include "roughcut/table/used_entries.hpp"

namespace roughcut {
namespace {

void append_value(std::string& out, std::string_view text) {
  if (!text.empty() && text.find_first_of(" ,'\"\\%{}\t\r\n") == std::string_view::npos) {
    out += text;
    return;
  }
  out += '\'';
  for (const char byte : text) {
    constexpr std::string_view special = "'\\\t\r\n";
    const std::size_t index = special.find(byte);
    if (index != std::string_view::npos) out += '\\';
    out += index == std::string_view::npos ? byte : "'\\trn"[index];
  }
  out += '\'';
}

void append_labels(std::string& out, const SheetColumn& column) {
  const std::vector<std::uint8_t> used = used_entries(column);
  std::set<std::string_view> labels;
  for (Code code = 0; code < used.size(); ++code) {
    const std::string_view label = column.texts[code];
    if (used[code] != 0 && !label.empty() && label != "?") labels.insert(label);
  }
  if (labels.empty()) {
    out += "string";
    return;
  }
  char before = '{';
  for (const std::string_view label : labels) {
    append_value(out += before, label);
    before = ',';
  }
  out += '}';
}

}  // namespace

void write_arff(const Sheet& sheet, const ByteSink& sink, Job& job) {
  if (sheet.basket_lines)
    throw InputError(
        "ARFF cannot hold a basket on each line; name the output .csv, .jsonl or .parquet");
  std::vector<TypedCells> numbers = typed_cells(sheet, job);
  std::string head = "@relation data\n\n";
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const SheetColumn& column = sheet.columns[index];
    append_value(head += "@attribute ", column.name);
    TypedCells& cells = numbers[index];
    if (cells.type == CellType::whole || cells.type == CellType::real) {
      head += " numeric";
    } else {
      cells = {};
      append_labels(head += ' ', column);
    }
    head += '\n';
  }
  sink(head + "\n@data\n");
  const auto spell = [&](std::size_t index, Code code, std::string& out) {
    const std::string text = sheet.columns[index].text(code);
    const std::vector<double>& values = numbers[index].values;
    append_value(out, text.empty() || (!values.empty() && std::isnan(values[code])) ? "?" : text);
  };
  write_rows(sheet, {.separator = ",", .end = "\n"}, spell, sink, job);
}

}  // namespace roughcut
