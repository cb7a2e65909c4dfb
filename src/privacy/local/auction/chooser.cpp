#include "roughcut/privacy/local/auction/chooser.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace roughcut::local {
namespace {

constexpr Count any_number = std::numeric_limits<Count>::max();

/// Quick on the short and nearly sorted lists that it mostly gets.
void sort_by_profit(std::span<Offer> offers) {
  if (offers.size() > 48) {
    boost::sort::pdqsort_branchless(
        offers.begin(), offers.end(),
        [](const Offer& a, const Offer& b) { return a.profit > b.profit; });
    return;
  }
  for (std::size_t next = 1; next < offers.size(); ++next) {
    const Offer offer = offers[next];
    std::size_t at = next;
    for (; at > 0 && offers[at - 1].profit < offer.profit; --at) offers[at] = offers[at - 1];
    offers[at] = offer;
  }
}

}  // namespace

Chooser::Chooser(const Limits& limits, std::size_t kinds)
    : limits_(limits),
      room_per_diluent_(kinds > 1 ? limits.bound.value() / (1 - limits.bound.value()) : 0),
      most_among_k_(limits.bound.at_most_of(limits.k)),
      of_kind_(kinds) {
  for (Count marked = 0; marked < std::ssize(sizes_); ++marked) {
    sizes_[marked] = kinds > 1 ? limits.size_for(marked) : limits.k;
  }
}

// With a cap on each kind, and the size that the cap calls for, taking offers in order is best.
// What is left to find is the cap, which is near where the commonest kind stops paying for its
// diluents.
float Chooser::choose(std::span<Offer> offers) {
  sort_by_profit(offers);
  if (taken_.size() < offers.size()) taken_.resize(offers.size());
  const float uncapped = fill(offers, any_number, limits_.k);
  if (uncapped == impossible || size_for(largest_kind_) <= size_) return uncapped;

  const Count cap = std::max(most_among_k_, worthwhile_copies(offers, commonest_kind_));
  const float above = fill_capped(offers, cap + 1);
  const float profit = fill_capped(offers, cap);
  if (above > profit) return fill_capped(offers, cap + 1);
  if (profit != impossible || cap == most_among_k_) return profit;
  // Another kind is short too, so the cap was far out.
  const float least = fill_capped(offers, most_among_k_ + 1);
  return least != impossible ? least : fill_capped(offers, most_among_k_);
}

Count Chooser::worthwhile_copies(std::span<const Offer> offers, std::uint32_t kind) const {
  double copies = 0;
  auto diluent = offers.begin();
  double diluted = 0;  // What the diluents before `diluent` make room for.
  for (const Offer& offer : offers) {
    if (offer.kind != kind) continue;
    const double end = copies + offer.copies;
    while (copies < end) {
      while (diluent != offers.end() && diluent->kind == kind) ++diluent;
      if (diluent == offers.end() ||
          offer.profit * room_per_diluent_ + std::min(diluent->profit, 0.0F) <= 0) {
        return static_cast<Count>(copies);
      }
      const double room = diluted + diluent->copies * room_per_diluent_;
      copies = std::min(end, room);
      if (room > end) break;
      diluted = room;
      ++diluent;
    }
  }
  return static_cast<Count>(copies);
}

float Chooser::fill(std::span<const Offer> offers, Count most_of_a_kind, Count size) {
  float profit = 0;
  Count total = 0;
  Count largest = 0;
  std::size_t at = 0;
  for (; at < offers.size() && (total < size || offers[at].profit > 0); ++at) {
    const Offer& offer = offers[at];
    Count copies = offer.profit > 0 ? offer.copies : std::min<Count>(offer.copies, size - total);
    if (offer.kind != 0) {
      copies = std::min(copies, most_of_a_kind - of_kind_[offer.kind]);
      const Count of_kind = of_kind_[offer.kind] += copies;
      if (of_kind > largest) commonest_kind_ = offer.kind;
      largest = std::max(largest, of_kind);
    }
    taken_[at] = static_cast<std::uint32_t>(copies);
    total += copies;
    profit += offer.profit * static_cast<float>(copies);
  }
  if (largest > 0) {
    for (const Offer& offer : offers.first(at)) of_kind_[offer.kind] = 0;
  }
  end_ = at;
  size_ = total;
  largest_kind_ = largest;
  return total < size ? impossible : profit;
}

}  // namespace roughcut::local
