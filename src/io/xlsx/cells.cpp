#include "roughcut/io/xlsx/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "roughcut/table/dates.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/table/utf8.hpp"

namespace roughcut::xlsx {
namespace {

// XML cannot hold most control characters, so they are written `_x000D_`.
std::string unescaped(std::string_view text) {
  constexpr std::size_t size = std::string_view("_x000D_").size();
  std::string plain;
  for (std::size_t at = 0; (at = text.find("_x")) != text.npos && at + size <= text.size();) {
    const char* const last = text.data() + at + size - 1;
    unsigned point = 0;
    const bool is_escape = std::from_chars(text.data() + at + 2, last, point, 16).ptr == last &&
                           *last == '_' && point > 0 && point < 0x80;
    plain.append(text.substr(0, at)) += is_escape ? static_cast<char>(point) : '_';
    text.remove_prefix(at + (is_escape ? size : 1));
  }
  plain += text;
  for (std::size_t at = 0; (at = plain.find("\r\n", at)) != plain.npos; ++at) plain[at] = '\0';
  std::erase(plain, '\0');
  return plain;
}

// Plain text, or runs in different fonts; `rPh`, the pronunciation, is no part of it.
void read_string(pugi::xml_node item, std::string& text) {
  text.clear();
  for (const pugi::xml_node part : item) {
    if (is_named(part.name(), "t")) text += part.child_value();
    if (is_named(part.name(), "r")) text += child(part, "t").child_value();
  }
  if (std::ranges::any_of(text, [](char byte) { return byte == '_' || byte == '\r'; }))
    text = unescaped(text);
}

Cells::Style built_in_style(unsigned id) {
  const auto within = [id](unsigned first, unsigned last) { return id >= first && id <= last; };
  const bool time = within(18, 21) || within(32, 33) || id == 45 || id == 47;
  return {.date = !time && (within(14, 22) || within(27, 36) || within(50, 58)), .time = time};
}

Cells::Style style_of(std::string_view format) {
  if (format.size() > 1 && format.find_first_not_of('0') == format.npos)
    return {.padded_digits = std::min<std::size_t>(format.size(), 30)};
  std::string letters;
  for (std::size_t at = 0; at < format.size() && format[at] != ';'; ++at) {
    const char byte = format[at];
    if (byte == '"' || byte == '[') {
      const std::size_t end = std::min(format.find(byte == '[' ? ']' : '"', at + 1), format.size());
      const std::string inside = folded(format.substr(at + 1, end - at - 1));
      if (byte == '[' && inside.find_first_not_of("hms") == inside.npos) return {};  // A duration.
      at = end;
    } else if (byte == '\\' || byte == '_' || byte == '*') {
      ++at;
    } else {
      letters += byte;
    }
  }
  letters = folded(letters);
  if (letters.starts_with("standard")) return {};
  const bool time = letters.find_first_of("hs") != letters.npos;
  return {.date = letters.find_first_of(time ? "yd" : "ymd") != letters.npos, .time = time};
}

}  // namespace

Cells::Cells(Archive& archive, const std::string& strings_part, const std::string& styles_part,
             bool dates_from_1904)
    : archive_(archive), dates_from_1904_(dates_from_1904) {
  if (archive.has(strings_part)) {
    std::string text;
    archive.for_each(strings_part, "sst", "si", [&](pugi::xml_node item) {
      read_string(item, text);
      shared_.push_back(text);
      return true;
    });
  }
  if (!archive.has(styles_part)) return;
  const pugi::xml_document styles = archive.document(styles_part);
  std::map<unsigned, Style> custom;
  for (const pugi::xml_node format : child(styles.document_element(), "numFmts"))
    custom[format.attribute("numFmtId").as_uint()] =
        style_of(format.attribute("formatCode").value());
  for (const pugi::xml_node style : child(styles.document_element(), "cellXfs")) {
    const unsigned id = style.attribute("numFmtId").as_uint();
    if (is_named(style.name(), "xf"))
      styles_.push_back(custom.contains(id) ? custom[id] : built_in_style(id));
  }
}

std::string Cells::number_text(std::string_view value, Style style) const {
  constexpr double serial_of_year_10000 = 2958466;
  constexpr double days_from_1900_to_1904 = 1462;
  constexpr std::size_t exact_digits = 15;
  const bool is_general = !style.date && !style.time && style.padded_digits == 0;
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  if (is_general && value.size() <= exact_digits && std::ranges::all_of(value, is_digit))
    return std::string(value);
  const auto number = parse_number(value);
  if (!number) return std::string(value);
  if ((style.date || style.time) && *number >= 0 && *number < serial_of_year_10000) {
    // The 1900 system counts a 29 February 1900 that never was.
    const double shift = dates_from_1904_ ? days_from_1900_to_1904 : *number < 60 ? 1 : 0;
    if (!style.date && *number < 1) return format_time(seconds_of_serial(*number + serial_of_1970));
    return format_date(seconds_of_serial(*number + shift));
  }
  if (*number == std::floor(*number))
    return fmt::format("{:0>{}}", format_number(*number), *number < 0 ? 0 : style.padded_digits);
  return format_number(*number);
}

Cell::Cell(pugi::xml_node element) : node(element) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const char* const name = attribute.name();
    if (name[0] == '\0' || name[1] != '\0') continue;
    if (name[0] == 'r') place = attribute.value();
    if (name[0] == 't' && *attribute.value() != '\0') type = attribute.value();
    if (name[0] == 's') style = attribute.as_uint();
  }
}

bool Cells::read(const Cell& cell, std::string& text) const {
  const bool is_inline = cell.type == "inlineStr";
  const pugi::xml_node content = child(cell.node, is_inline ? "is" : "v");
  const std::string_view value = is_inline ? "" : trimmed(content.child_value());
  text.clear();
  if (is_inline) {
    read_string(content, text);
  } else if (value.empty()) {
    return !child(cell.node, "f") || (cell.type == "str" && content);
  } else if (cell.type == "s") {
    std::size_t index = shared_.size();
    std::from_chars(value.begin(), value.end(), index);
    if (index >= shared_.size()) archive_.refuse("a cell refers to a string that it lacks");
    text = shared_[index];
  } else if (cell.type == "b") {
    text = value == "0" || value == "false" ? "false" : "true";
  } else if (cell.is_number()) {
    text = number_text(value, cell.style < styles_.size() ? styles_[cell.style] : Style{});
  } else {
    text = unescaped(value);
  }
  if (!is_ascii(text) && utf8_prefix(text) < text.size())
    archive_.refuse("a cell is not UTF-8 text");
  if (const std::string_view bare = trimmed(text); bare.size() < text.size())
    text = std::string(bare);
  return true;
}

}  // namespace roughcut::xlsx
