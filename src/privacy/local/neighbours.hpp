#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "roughcut/privacy/local/region.hpp"

namespace roughcut::local {

/// For each unit of a region, the units beside which it keeps the most, nearest first. A unit's
/// list is found when it is first asked for.
class Neighbours {
 public:
  Neighbours(const Region& region, std::size_t count);

  /// A piece of the `rank`th nearest unit, which may be its own; `rank` is below `count()`.
  Piece pick(Piece piece, std::size_t rank, std::uint32_t random_bits) {
    const std::uint32_t own = unit_of_[piece];
    if (!found_[own]) find(own);
    const std::uint32_t other = nearest_[own * count_ + rank];
    const std::uint64_t pieces = firsts_[other + 1] - firsts_[other];
    return firsts_[other] + static_cast<Piece>((pieces * random_bits) >> 32);
  }
  /// The first few pieces of that unit.
  auto all(Piece piece, std::size_t rank) {
    const Piece first = pick(piece, rank, 0);
    return std::views::iota(first, std::min(firsts_[unit_of_[first] + 1], first + 6));
  }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  void find(std::uint32_t own);

  const Region& region_;
  std::size_t count_;
  std::vector<std::uint32_t> unit_of_;  ///< The region's units, numbered from 0.
  std::vector<Piece> firsts_;
  std::vector<std::uint8_t> found_;
  std::vector<std::uint32_t> nearest_;
  std::vector<Gain> gains_;
  std::vector<std::uint32_t> keys_;
};

}  // namespace roughcut::local
