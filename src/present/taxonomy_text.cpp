#include "roughcut/present/taxonomy_text.hpp"

#include "roughcut/files/escape.hpp"

namespace roughcut {
namespace {

void append_line(std::string& text, const Hierarchy::Line& line, Format format) {
  for (const std::string& label : line.labels) {
    if (&label != line.labels.data()) text += format == Format::json ? ',' : ';';
    if (format == Format::json) {
      append_json_string(text, label);
    } else {
      append_inert_csv_cell(text, format == Format::text ? for_terminal(label) : label, ';');
    }
  }
}

}  // namespace

void write_hierarchy(const Hierarchy& hierarchy, Format format, const Write& write) {
  constexpr std::size_t piece_bytes = 1 << 16;
  const bool json = format == Format::json;
  std::string text = json ? "[\n" : "";
  for (const Hierarchy::Line& line : hierarchy.lines) {
    if (json) text += "  [";
    append_line(text, line, format);
    if (json) text += &line == &hierarchy.lines.back() ? "]" : "],";
    text += '\n';
    if (text.size() < piece_bytes) continue;
    write(text);
    text.clear();
  }
  write(json ? text + "]\n" : text);
}

}  // namespace roughcut
