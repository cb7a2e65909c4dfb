#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// A member of the block that is for sale, numbered by its place there.
struct Lot {
  float price = 0;  ///< Of a copy, in multiples of the market's typical cost.
  std::uint32_t copies = 0;
  std::uint32_t kind = 0;  ///< As Offer::kind.
};

struct Market {
  const Units& units;
  Group block;
  double typical_cost = 1;
  std::vector<Lot> lots;
  std::size_t kinds = 1;
  /// Lots are in zones of similar ones; one past the last of each.
  std::vector<std::uint32_t> zone_ends;

  /// The size of the smallest safe group with a target in it.
  [[nodiscard]] Count size_to_dilute() const { return units.limits().size_for(kinds > 1 ? 1 : 0); }
};

/// Puts the members of `start` up for sale, at first prices that follow what they pay there.
Market open_market(const Units& units, const Groups& start, Job& job);

/// A *tuple* is a node in each column: a way to release a group. All that the auction needs of it
/// is a list of lots that it covers, each with what a copy would cost there.
struct Tuples {
  struct Entry {
    std::uint32_t lot = 0;
    float cost = 0;
    std::uint32_t taken = 0;
  };

  std::vector<Entry> entries;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  std::span<Entry> operator[](std::size_t tuple) {
    return std::span(entries).subspan(starts[tuple], starts[tuple + 1] - starts[tuple]);
  }
  std::span<const Entry> operator[](std::size_t tuple) const {
    return std::span(entries).subspan(starts[tuple], starts[tuple + 1] - starts[tuple]);
  }
  void push_back(std::span<const Entry> tuple) {
    entries.insert(entries.end(), tuple.begin(), tuple.end());
    starts.push_back(entries.size());
  }
};

}  // namespace roughcut::local
