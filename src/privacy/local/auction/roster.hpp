#pragma once

#include <limits>
#include <span>
#include <vector>

#include "roughcut/privacy/local/auction/market.hpp"

namespace roughcut::local {

/// The tuples that may bid, and how each stands. A tuple is *open* while it holds a safe group at a
/// profit. They are numbered zone by zone, and those that cross a border come last.
struct Roster {
  static constexpr float closed = std::numeric_limits<float>::infinity();

  struct Standing {
    float shortfall = 0;  ///< How far a closed tuple is from a profit, at least; 0 if it is open.
    std::int32_t last_bid = 0;  ///< The round.
  };

  /// Keeps the tuples that were open in round `since` or later, and adds the new ones.
  void renew(const Market& market, const Tuples& added, std::int32_t since);

  [[nodiscard]] bool is_open(std::uint32_t tuple) const { return profits[tuple] != closed; }
  /// The tuples that list a lot: those within its zone, or else those that cross a border.
  [[nodiscard]] std::span<const std::uint32_t> listing(std::uint32_t lot, bool crossing) const {
    const std::uint32_t* const starts = &listing_starts[2 * std::size_t{lot} + (crossing ? 1 : 0)];
    return std::span(listings).subspan(starts[0], starts[1] - starts[0]);
  }

  Tuples tuples;
  std::vector<std::uint32_t> zone_starts;  ///< Each zone's first tuple, and one past the last.
  std::vector<float> profits;              ///< Of each tuple's last bid, or `closed`.
  std::vector<Standing> standings;
  std::vector<std::int32_t> last_open;
  std::vector<std::uint32_t> listing_starts;
  std::vector<std::uint32_t> listings;
};

}  // namespace roughcut::local
