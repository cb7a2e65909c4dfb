#include "roughcut/table/utf8.hpp"

#include <utf8proc.h>

#include <cstdint>
#include <cstring>

namespace roughcut {

Character first_character(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &code_point);
  if (bytes <= 0) return {};
  return {static_cast<char32_t>(code_point), static_cast<std::size_t>(bytes)};
}

std::size_t utf8_prefix(std::string_view bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::size_t at = 0;
  while (at < bytes.size()) {
    // Eight bytes from 1 to 127 at a time: a zero borrows, which sets its top bit.
    for (std::uint64_t word = 0; at + sizeof word < bytes.size(); at += sizeof word) {
      std::memcpy(&word, bytes.data() + at, sizeof word);
      if (((word | (word - ones)) & ones << 7) != 0) break;
    }
    const Character next = first_character(bytes.substr(at));
    if (next.code_point == 0) break;
    at += next.bytes;
  }
  return at;
}

}  // namespace roughcut
