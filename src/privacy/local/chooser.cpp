#include "roughcut/privacy/local/chooser.hpp"

#include <algorithm>

namespace roughcut::local {
namespace {

constexpr Count any_number = std::numeric_limits<Count>::max();

/// Stable, and quick on the short and nearly sorted lists that it mostly gets.
void sort_by_profit(std::span<Offer> offers) {
  if (offers.size() > 64) {
    std::ranges::stable_sort(offers, std::greater{}, &Offer::profit);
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
    : limits_(limits), most_among_k_(limits.bound.at_most_of(limits.k)), of_kind_(kinds) {
  for (Count marked = 0; marked < std::ssize(sizes_); ++marked) {
    sizes_[marked] = kinds > 1 ? limits.size_for(marked) : limits.k;
  }
}

// With a cap on each kind, and the size that the cap calls for, taking offers in order is best.
// What is left to find is the cap, in which the profit is close to concave.
float Chooser::choose(std::span<Offer> offers) {
  sort_by_profit(offers);
  if (taken_.size() < offers.size()) taken_.resize(offers.size());
  const float uncapped = fill(offers, any_number, limits_.k);
  if (uncapped == impossible || size_for(largest_kind_) <= size_) return uncapped;

  Count low = most_among_k_;
  Count high = largest_kind_;
  while (high - low > 3) {
    const Count third = (high - low) / 3;
    if (fill_capped(offers, low + third) >= fill_capped(offers, high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  float best = impossible;
  Count best_cap = low;
  for (Count cap = high; cap >= low; --cap) {
    const float profit = fill_capped(offers, cap);
    if (profit < best) continue;
    best = profit;
    best_cap = cap;
  }
  return best_cap == low ? best : fill_capped(offers, best_cap);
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
      largest = std::max(largest, of_kind_[offer.kind] += copies);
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
