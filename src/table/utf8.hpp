#pragma once

#include <cstddef>
#include <string_view>

namespace roughcut {

struct Character {
  char32_t code_point = 0;
  std::size_t bytes = 0;  ///< 0 if the bytes are not UTF-8.
};

Character first_character(std::string_view text);

/// How many bytes at the start are UTF-8 text. A zero byte is not text.
std::size_t utf8_prefix(std::string_view bytes);

}  // namespace roughcut
