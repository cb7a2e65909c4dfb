#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace roughcut {

/// The text in lower case and without spaces.
inline std::string without_case_or_spaces(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    if (!std::isspace(byte)) result += static_cast<char>(std::tolower(byte));
  }
  return result;
}

}  // namespace roughcut
