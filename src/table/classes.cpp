#include "roughcut/table/classes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "roughcut/table/filling.hpp"

namespace roughcut {
namespace {

using Key = std::uint64_t;
constexpr int key_bits = 64;

template <typename Value>
std::vector<Value> zeros(std::size_t count) {
  std::vector<Value> values;
  reserve_to_fill(values, count);
  values.resize(count);
  return values;
}

// For each key, one more than its class, or 0. With millions of classes the time goes into waiting
// for memory, and no library's map lets a slot be fetched ahead.
class HashedSlots {
 public:
  explicit HashedSlots(std::size_t most_keys) : most_slots_(std::bit_ceil(most_keys * 4 / 3 + 2)) {}

  void fetch(Key key) const { __builtin_prefetch(&slots_[first_place(key)]); }

  /// `taken` is how many keys it has.
  Code& find(Key key, std::size_t taken) {
    if (2 * taken >= slots_.size() && slots_.size() < most_slots_) grow();
    return slot_for(key).one_past;
  }

 private:
  struct Slot {
    std::array<Code, 2> key;  // In halves, so that a slot has no padding.
    Code one_past;
  };

  [[nodiscard]] std::size_t first_place(Key key) const {
    key *= 0x9E3779B97F4A7C15;
    return (key ^ key >> 32) * 0xD6E8FEB86659FD93 >> shift_;
  }

  Slot& slot_for(Key key) {
    std::size_t place = first_place(key);
    while (slots_[place].one_past != 0 && std::bit_cast<Key>(slots_[place].key) != key)
      place = (place + 1) & (slots_.size() - 1);
    slots_[place].key = std::bit_cast<std::array<Code, 2>>(key);
    return slots_[place];
  }

  void grow() {
    constexpr std::size_t factor = 8;
    const auto old =
        std::exchange(slots_, zeros<Slot>(std::min(slots_.size() * factor, most_slots_)));
    shift_ = key_bits - std::countr_zero(slots_.size());
    for (const Slot& slot : old) {
      if (slot.one_past != 0) slot_for(std::bit_cast<Key>(slot.key)) = slot;
    }
  }

  std::size_t most_slots_;
  std::vector<Slot> slots_ = std::vector<Slot>(256);
  int shift_ = key_bits - 8;
};

Classes classes_by_keys(std::span<const Key> keys, int bits) {
  Classes classes{.of_row = zeros<Code>(keys.size())};
  classes.first_rows.reserve(bits < 32 ? std::min(keys.size(), std::size_t{1} << bits)
                                       : keys.size());
  const auto number = [&](Row row, Code& one_past) {
    if (one_past == 0) {
      classes.first_rows.push_back(row);
      one_past = static_cast<Code>(classes.size());
    }
    classes.of_row[row] = one_past - 1;
  };
  if (bits <= static_cast<int>(std::bit_width(keys.size())) + 1) {
    std::vector<Code> slots = zeros<Code>(Key{1} << bits);
    for (Row row = 0; row < keys.size(); ++row) number(row, slots[keys[row]]);
    return classes;
  }
  constexpr std::size_t ahead = 24;
  HashedSlots slots(keys.size());
  for (Row row = 0; row < keys.size(); ++row) {
    if (row + ahead < keys.size()) slots.fetch(keys[row + ahead]);
    number(row, slots.find(keys[row], classes.size()));
  }
  return classes;
}

}  // namespace

// Codes are packed side by side into one key, so that hashing is needed only once per 64 bits.
Classes classes_of(std::span<const std::span<const Code>> columns, std::size_t rows) {
  if (rows == 0) return {};
  std::vector<Key> keys = zeros<Key>(rows);
  int bits = 0;
  for (const std::span<const Code> codes : columns) {
    Code all_bits = 0;
    for (const Code code : codes) all_bits |= code;
    const int width = static_cast<int>(std::bit_width(all_bits));
    if (bits + width > key_bits) {
      Classes classes = classes_by_keys(keys, bits);
      if (classes.size() == rows) return classes;
      std::ranges::copy(classes.of_row, keys.begin());
      bits = static_cast<int>(std::bit_width(classes.size() - 1));
    }
    for (std::size_t row = 0; row < rows; ++row) keys[row] = keys[row] << width | codes[row];
    bits += width;
  }
  return classes_by_keys(keys, bits);
}

}  // namespace roughcut
