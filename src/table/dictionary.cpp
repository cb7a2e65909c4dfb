#include "roughcut/table/dictionary.hpp"

#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace roughcut {

std::uint64_t Dictionary::hash_of(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

Code Dictionary::insert(std::size_t place, std::uint64_t key, std::string_view text) {
  const Code code = append(text);
  slots_[place] = {key, static_cast<std::uint32_t>(text.size()), code};
  // A small table is kept sparse, since there a collision costs more than the memory.
  constexpr std::size_t small = 4096;
  if (++taken_ * (slots_.size() < small ? 8 : 2) > slots_.size()) {
    const auto old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.size == Slot::vacant) continue;
      place = first_place(slot.key);
      while (slots_[place].size != Slot::vacant) place = (place + 1) & (slots_.size() - 1);
      slots_[place] = slot;
    }
  }
  return code;
}

}  // namespace roughcut
