#include "roughcut/files/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "roughcut/table/numbers.hpp"
#include "roughcut/table/utf8.hpp"

namespace roughcut {
namespace {

// It reads to the end, which lets the compiler test many bytes at once: most texts have none.
template <typename Test>
bool has_byte(std::string_view text, Test test) {
  std::uint8_t found = 0;
  for (const char byte : text) found |= static_cast<std::uint8_t>(test(byte));
  return found != 0;
}

template <typename... Bytes>
auto is_one_of(Bytes... bytes) {
  return [=](char byte) { return ((static_cast<int>(byte == bytes)) | ...) != 0; };
}

// C0 and C1 controls, line separators, and the marks that reorder text.
bool steers_terminal(char32_t point) {
  return point < 0x20 || (point >= 0x7F && point <= 0x9F) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

void append_escape(std::string& out, char32_t point, bool json) {
  if (point == '\n' || point == '\r' || point == '\t') {
    out += point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t";
  } else if (json || point > 0x7F) {
    out += fmt::format("\\u{:04x}", std::uint32_t{point});
  } else {
    out += fmt::format("\\x{:02x}", std::uint32_t{point});
  }
}

void append_escaped(std::string& out, std::string_view text, bool json) {
  const auto is_special = [quoting = is_one_of(json ? '"' : '\0', json ? '\\' : '\0')](char byte) {
    return (static_cast<int>(static_cast<std::uint8_t>(byte - ' ') > '~' - ' ') |
            static_cast<int>(quoting(byte))) != 0;
  };
  if (!has_byte(text, is_special)) {
    out += text;
    return;
  }
  while (true) {
    const auto plain = std::ranges::find_if(text, is_special) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const Character next = first_character(text);
    if (next.bytes == 0) {
      out += json ? "\\ufffd" : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(text[0]));
    } else if (steers_terminal(next.code_point)) {
      append_escape(out, next.code_point, json);
    } else {
      if (next.bytes == 1) out += '\\';
      out += text.substr(0, next.bytes);
    }
    text.remove_prefix(std::max<std::size_t>(next.bytes, 1));
  }
}

// Whether a formula starts there, after any `'`. A spreadsheet may split at another delimiter than
// ours, so one can start inside a cell too; but `(-5,-2]` and `high, -ve` can do no harm.
bool needs_guard(std::string_view text, std::size_t at, char delimiter) {
  if (at > 0 && (!is_one_of(';', '\t', ',')(text[at - 1]) || text[at - 1] == delimiter))
    return false;
  text.remove_prefix(std::min(text.find_first_not_of('\'', at), text.size()));
  if (at == 0) return looks_like_formula(text);
  text = text.substr(0, text.find_first_of(";\t,"));
  const bool is_prose = text.starts_with(' ') || text.ends_with(')') || text.ends_with(']');
  return (!is_prose || text.find_first_of("=(|") != text.npos) && looks_like_formula(text);
}

}  // namespace

std::string for_terminal(std::string_view text) {
  std::string shown;
  append_escaped(shown, text, /*json=*/false);
  return shown;
}

bool looks_like_formula(std::string_view text) {
  constexpr std::size_t longest_number = 64;
  const auto starts_one = is_one_of('=', '+', '-', '@', '\t', '\r');
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.size() < 2 || !starts_one(text[0])) return false;
  return text.size() > longest_number || text.find_first_of("\t\r") != text.npos ||
         !parse_written_number(text);
}

std::string lines_for_terminal(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\t\n"), text.size());
    const bool ends_in_crlf = end > 0 && text.substr(end - 1).starts_with("\r\n");
    shown += for_terminal(text.substr(0, ends_in_crlf ? end - 1 : end));
    shown += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return shown;
}

void append_quoted_csv_cell(std::string& line, std::string_view text) {
  line += '"';
  for (const char byte : text) line.append(byte == '"' ? 2 : 1, byte);
  line += '"';
}

void append_csv_cell(std::string& line, std::string_view text, char delimiter) {
  if (has_byte(text, is_one_of(delimiter, '"', '\n', '\r')))
    return append_quoted_csv_cell(line, text);
  line += text;
}

std::string with_formula_guards(std::string_view text, char delimiter) {
  std::string guarded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (needs_guard(text, at, delimiter)) guarded += '\'';
    guarded += text[at];
  }
  return guarded;
}

std::string without_formula_guards(std::string_view text, char delimiter) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\'' || !needs_guard(text, at, delimiter)) plain += text[at];
  }
  return plain;
}

void append_inert_csv_cell(std::string& line, std::string_view text, char delimiter) {
  if (!has_byte(text, is_one_of('=', '+', '-', '@', '\t', '\r')))
    return append_csv_cell(line, text, delimiter);
  append_csv_cell(line, with_formula_guards(text, delimiter), delimiter);
}

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  append_escaped(json, text, /*json=*/true);
  json += '"';
}

}  // namespace roughcut
