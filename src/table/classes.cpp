#include "roughcut/table/classes.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

namespace roughcut {
namespace {

using Key = std::uint64_t;
constexpr int key_bits = 64;

// Replaces each key by the number of its class, and returns the classes' first rows.
std::vector<Row> number_keys(std::vector<Key>& keys, int bits) {
  std::vector<Row> first_rows;
  const auto number_by = [&](auto&& slot_of) {
    for (Row row = 0; row < keys.size(); ++row) {
      Code& one_past = slot_of(keys[row]);
      if (one_past == 0) {
        first_rows.push_back(row);
        one_past = static_cast<Code>(first_rows.size());
      }
      keys[row] = one_past - 1;
    }
  };
  if (bits <= static_cast<int>(std::bit_width(keys.size())) + 1) {
    std::vector<Code> slots(Key{1} << bits);
    number_by([&](Key key) -> Code& { return slots[key]; });
  } else {
    boost::unordered_flat_map<Key, Code> slots(keys.size());
    number_by([&](Key key) -> Code& { return slots[key]; });
  }
  return first_rows;
}

}  // namespace

// Codes are packed side by side into one key, so that hashing is needed only once per 64 bits.
Classes classes_of(std::span<const std::span<const Code>> columns, std::size_t rows) {
  if (rows == 0) return {};
  std::vector<Key> keys(rows);
  int bits = 0;
  for (const std::span<const Code> codes : columns) {
    Code all_bits = 0;
    for (const Code code : codes) all_bits |= code;
    const int width = static_cast<int>(std::bit_width(all_bits));
    if (bits + width > key_bits) {
      const std::size_t classes = number_keys(keys, bits).size();
      bits = static_cast<int>(std::bit_width(classes - 1));
      if (classes == rows) break;
    }
    for (std::size_t row = 0; row < rows; ++row) keys[row] = keys[row] << width | codes[row];
    bits += width;
  }
  Classes classes{.first_rows = number_keys(keys, bits)};
  classes.of_row.assign(keys.begin(), keys.end());
  return classes;
}

}  // namespace roughcut
