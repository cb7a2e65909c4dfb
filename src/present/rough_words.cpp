#include "roughcut/present/rough_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "roughcut/files/escape.hpp"

namespace roughcut {

std::string column_list(std::span<const std::string> names, const Columns& columns,
                        std::string_view none, std::string_view separator) {
  std::string text(columns.empty() ? none : "");
  for (const std::uint32_t& column : columns) {
    text.append(&column == columns.data() ? "" : separator).append(names[column]);
  }
  return text;
}

std::string column_array(std::span<const std::string> names, const Columns& columns) {
  std::string json = "[";
  for (const std::uint32_t& column : columns) {
    if (&column != columns.data()) json += ',';
    append_json_string(json, names[column]);
  }
  return json + ']';
}

std::string cuts_object(std::span<const ColumnCuts> cuts) {
  std::string json = "{";
  for (const ColumnCuts& one : cuts) {
    if (&one != cuts.data()) json += ',';
    append_json_string(json, one.column);
    const std::string_view quote = one.kind == Kind::date ? "\"" : "";
    json += ":[";
    for (const double& point : one.points) {
      json += fmt::format("{0}{1}{2}{1}", &point == one.points.data() ? "" : ",", quote,
                          bound_text(one.kind, point));
    }
    json += ']';
  }
  return json + '}';
}

}  // namespace roughcut
