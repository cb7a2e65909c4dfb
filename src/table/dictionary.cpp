#include "roughcut/table/dictionary.hpp"

#include <utility>

#include "roughcut/table/filling.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace roughcut {
namespace {

constexpr std::size_t small_table = 4096;

}  // namespace

Code Dictionary::code_of_long(std::string_view text) {
  const Key key{XXH3_64bits(text.data(), text.size()), hashed};
  for (std::size_t place = first_place(key);; place = (place + 1) & last_place_) {
    const Slot& slot = slots_[place];
    if (slot.key == key && texts_[slot.code] == text) return slot.code;
    if (slot.key.tail == vacant) return insert(place, key, text);
  }
}

Code Dictionary::insert(std::size_t place, Key key, std::string_view text) {
  const Code code = append(text);
  slots_[place] = {key, code};
  // A small table is kept sparse, since there a collision costs more than the memory.
  if (++taken_ * (slots_.size() < small_table ? 8 : 2) > slots_.size()) grow();
  return code;
}

void Dictionary::grow() {
  const auto old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  last_place_ = slots_.size() - 1;
  --shift_;
  for (const Slot& slot : old) {
    if (slot.key.tail == vacant) continue;
    std::size_t place = first_place(slot.key);
    while (slots_[place].key.tail != vacant) place = (place + 1) & last_place_;
    slots_[place] = slot;
  }
}

void Dictionary::spread() {
  const auto is_displaced = [this](const Slot& slot) {
    return slot.key.tail != vacant && &slots_[first_place(slot.key)] != &slot;
  };
  while (slots_.size() < small_table && std::ranges::any_of(slots_, is_displaced)) grow();
}

void Dictionary::reserve(std::size_t entries) {
  // Memory that is reserved and never touched costs nothing, but a few long texts prove little.
  constexpr std::size_t most_bytes_each = 64;
  const std::size_t each = texts_.bytes().size() / std::max<std::size_t>(size(), 1) + 2;
  texts_.reserve(entries, entries * std::min(each, most_bytes_each));
}

void ColumnBuilder::reserve(std::size_t rows) {
  if (rows <= codes_.capacity()) return;
  reserve_to_fill(codes_, rows);
  if (nearly_all_distinct_) dictionary_.reserve(rows);
}

void ColumnBuilder::end_trial() {
  nearly_all_distinct_ = dictionary_.size() > trial_rows - trial_rows / 32;
  nearly_all_distinct_ ? dictionary_.reserve(codes_.capacity()) : dictionary_.spread();
}

}  // namespace roughcut
