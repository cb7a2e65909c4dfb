#include "roughcut/privacy/local/neighbours.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

#include "roughcut/job/random.hpp"

namespace roughcut::local {
namespace {

/// A region is larger than this only if its groups are, and then a part of it is choice enough.
constexpr std::uint32_t most_compared = 4096;

}  // namespace

Neighbours::Neighbours(const Region& region, std::size_t count) : region_(region) {
  for (Piece piece = 0; piece < region.pieces(); ++piece) {
    if (piece == 0 || region.unit(piece) != region.unit(piece - 1)) firsts_.push_back(piece);
    unit_of_.push_back(static_cast<std::uint32_t>(firsts_.size() - 1));
  }
  count_ = std::min(count, firsts_.size());
  found_.resize(firsts_.size());
  nearest_.resize(firsts_.size() * count_);
  gains_.resize(std::min<std::size_t>(firsts_.size(), most_compared));
  keys_.resize(gains_.size());
  firsts_.push_back(region.pieces());
}

void Neighbours::find(std::uint32_t own) {
  const std::size_t compared = gains_.size();
  const std::size_t first = scramble(own, 0) % (found_.size() - compared + 1);
  region_.gains_beside(firsts_[own], std::span(firsts_).subspan(first, compared), gains_.data());

  // A key is what is lost beside the other, as the high bits of a float, and then the other's
  // place. Ties fall differently for each unit, or a few units would be everyone's neighbours.
  constexpr std::uint32_t place_bits = most_compared - 1;
  const auto shuffle = static_cast<std::uint32_t>(scramble(own, 0)) & place_bits;
  const Gain most = std::ranges::max(gains_);
  for (std::uint32_t at = 0; at < compared; ++at) {
    const auto lost = static_cast<float>(most - gains_[at]);
    keys_[at] = (std::bit_cast<std::uint32_t>(lost) & ~place_bits) | (at ^ shuffle);
  }
  hwy::VQPartialSort(keys_.data(), compared, count_, hwy::SortAscending());
  for (std::size_t rank = 0; rank < count_; ++rank) {
    nearest_[own * count_ + rank] =
        static_cast<std::uint32_t>(first) + ((keys_[rank] & place_bits) ^ shuffle);
  }
  found_[own] = 1;
}

}  // namespace roughcut::local
