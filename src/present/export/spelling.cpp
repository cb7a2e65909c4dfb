#include "roughcut/present/export/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/files/escape.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/utf8.hpp"

namespace roughcut {

std::string respelled(std::string_view text,
                      const std::function<std::optional<std::string>(char32_t, bool)>& escape) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    const std::string_view bytes = text.substr(0, std::max<std::size_t>(next.bytes, 1));
    result += escape(next.code_point, for_terminal(bytes) != bytes).value_or(std::string(bytes));
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::vector<double> missing_numbers(const std::vector<std::string>& missing) {
  std::vector<double> numbers;
  for (const std::string& word : missing) {
    if (const auto number = parse_written_number(trimmed(word), '.'))
      numbers.push_back(number->value);
  }
  return numbers;
}

std::string float_text(double number) {
  std::string text = fmt::to_string(number);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

}  // namespace roughcut
