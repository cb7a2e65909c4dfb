#pragma once

#include <span>

#include "roughcut/model/learners/merit.hpp"
#include "roughcut/model/learners/sample.hpp"

namespace roughcut::learners {

/// The slots that a rule would gain by matching, and those that it would lose by.
struct Evidence {
  Slots slots;
  std::span<const std::uint64_t> weights;  ///< For each word.
  /// The words of the rule's label. Their slots are pro and the others con, unless `reversed`.
  std::size_t own_begin = 0;
  std::size_t own_end = 0;
  bool reversed = false;

  /// Becomes the part of `whole` that is in `within`.
  void assign_within(const Evidence& whole, const Slots& within) {
    *this = whole;
    keep_by_parity(slots, std::array{within.data()}, false, slots.data());
  }
  [[nodiscard]] Tally tally() const { return tally(slots); }
  [[nodiscard]] Tally tally(const Slots& within) const {
    const auto all = double(weigh_both(slots.data(), within.data(), weights));
    const auto own = double(weigh_both(slots.data() + own_begin, within.data() + own_begin,
                                       weights.subspan(own_begin, own_end - own_begin)));
    return reversed ? Tally{all - own, own} : Tally{own, all - own};
  }
  /// The gain less the loss of matching `within`.
  [[nodiscard]] double balance(const Slots& within) const {
    const Tally matched = tally(within);
    return matched.pro - matched.con;
  }
};

}  // namespace roughcut::learners
