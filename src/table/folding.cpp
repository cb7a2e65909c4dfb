#include "roughcut/table/folding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace roughcut {
namespace {

constexpr std::array<std::string_view, 7> wide_spaces{"\u00a0", "\u2007", "\u2009", "\u200b",
                                                      "\u202f", "\u3000", "\ufeff"};

bool is_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

char lowered(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

}  // namespace

std::string_view without_outer_spaces(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    before = text.size();
    for (const std::string_view space : wide_spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string key(text);
  if (std::ranges::any_of(text, [](char byte) { return static_cast<signed char>(byte) < 0; })) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
        static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                       UTF8PROC_IGNORE));
    const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
    if (size >= 0) key.assign(mapped, mapped + size);
  }
  std::erase_if(key, is_space);
  std::ranges::transform(key, key.begin(), lowered);
  return key;
}

bool spells(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, lowered);
}

}  // namespace roughcut
