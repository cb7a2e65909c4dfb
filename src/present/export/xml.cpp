#include "roughcut/present/export/xml.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "roughcut/job/errors.hpp"
#include "roughcut/present/export/spelling.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut::xml {

std::string attribute(std::string_view name, std::string_view text) {
  const std::string value =
      respelled(text, [&](char32_t point, bool is_control) -> std::optional<std::string> {
        if ((point < ' ' && point != '\t' && point != '\n' && point != '\r') || point == 0xFFFE ||
            point == 0xFFFF) {
          throw InputError(fmt::format("PMML is XML, which cannot hold the control character in {}",
                                       in_quotes(text)));
        }
        if (point == '<') return "&lt;";
        if (point == '>') return "&gt;";
        if (point == '&') return "&amp;";
        if (point == '"') return "&quot;";
        return is_control ? std::optional(fmt::format("&#{};", std::uint32_t{point}))
                          : std::nullopt;
      });
  return fmt::format(" {}=\"{}\"", name, value);
}

Lines element(std::string_view name, const std::string& attributes,
              const std::vector<Lines>& children) {
  if (children.empty()) return {fmt::format("<{}{}/>", name, attributes)};
  Lines lines{fmt::format("<{}{}>", name, attributes)};
  for (const Lines& child : children) {
    for (const std::string& line : child) lines.push_back("  " + line);
  }
  lines.push_back(fmt::format("</{}>", name));
  return lines;
}

}  // namespace roughcut::xml
