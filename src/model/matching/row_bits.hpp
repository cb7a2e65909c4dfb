#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "roughcut/search/bits.hpp"

namespace roughcut {

/// A set of the rows in one batch.
struct alignas(64) RowBits {
  /// Not a power of two, so that one word of many sets falls in many lines of the cache.
  static constexpr std::size_t word_count = 56;
  static constexpr std::size_t size = word_count * word_bits;

  std::array<Word, word_count> words{};

  void insert(std::size_t row) { words[row / word_bits] |= Word{1} << row % word_bits; }
  void erase(std::size_t row) { words[row / word_bits] &= ~(Word{1} << row % word_bits); }
  /// Each of these returns whether any row is left.
  bool keep(const RowBits& others) { return keep(others, 0); }
  bool remove(const RowBits& others) { return keep(others, ~Word{0}); }

  /// `visit` may erase the row that it is given.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < word_count; ++word) {
      for_each_bit(words[word], [&](std::size_t bit) { visit(word * word_bits + bit); });
    }
  }

 private:
  bool keep(const RowBits& others, Word flip);
};

/// One of the sets whose exclusive or is the rows that pass a check.
struct Edge {
  std::uint32_t set : 31;
  std::uint32_t ends_check : 1;
};

/// Sets `passing` to those of `rows` that pass all the checks, and returns whether any does.
bool find_passing(const RowBits* sets, std::span<const Edge> checks, const RowBits& rows,
                  RowBits& passing);

/// Adds `weight` to the sum of each of the rows, all of which are in the first `words` words.
void add_weight(const RowBits& rows, std::size_t words, Count weight, Count* sums);

}  // namespace roughcut
