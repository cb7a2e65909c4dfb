#include "roughcut/table/utf8.hpp"

#include <simdutf.h>
#include <utf8proc.h>

namespace roughcut {

Character first_character(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &code_point);
  if (bytes <= 0) return {};
  return {static_cast<char32_t>(code_point), static_cast<std::size_t>(bytes)};
}

std::size_t utf8_prefix(std::string_view bytes) {
  bytes = bytes.substr(0, bytes.find('\0'));
  return simdutf::validate_utf8_with_errors(bytes.data(), bytes.size()).count;
}

}  // namespace roughcut
