#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/chooser.hpp"
#include "roughcut/privacy/local/market.hpp"

namespace roughcut::local {

/// The terms of one round. Step and inertia grow with a lot's price.
struct Terms {
  float step = 0;     ///< How far a price moves when its lot is unsold, or sold twice.
  float inertia = 0;  ///< A bonus on copies that nobody else holds, and a fine on those held.
  /// How much a lot's inertia grows each time that it comes into dispute. Lots that no prices can
  /// settle are settled by this, while the rest stay free to move.
  float stiffening = 0;
  bool may_oversell = true;
};

/// Tuples that take and give up lots as the prices move. A tuple is *open* while it holds a safe
/// group at a profit. It bids again only once prices have moved enough to change its mind, so a
/// round costs in proportion to the lots that are still in dispute.
///
/// The lots are in zones. Tuples within one zone bid side by side with other zones', and those that
/// cross a border bid afterwards, so the outcome does not depend on the number of threads.
class Bidding {
 public:
  explicit Bidding(Market& market);

  /// Lets these tuples bid, in place of those that have long been closed.
  void admit(const Tuples& tuples, Job& job);
  void run_round(const Terms& terms, Job& job);

  /// Moves each lot's anchor a share of the way to its price, then its price towards the anchor.
  /// That undoes what old disputes did to prices.
  void anchor_prices(float follow, float pull);

  /// How many lots were unsold, or sold twice, when the last round began.
  [[nodiscard]] std::size_t disputes() const;
  /// How many times tuples have looked at a lot.
  [[nodiscard]] std::size_t work() const;
  [[nodiscard]] Groups groups() const;
  [[nodiscard]] Group unsold() const;

 private:
  struct Stock {
    Count free = 0;  ///< Negative if oversold.
    float price = 0;
    float inertia = 0;  ///< As a multiple of the round's.
    std::uint32_t copies = 0;
    std::uint32_t kind = 0;
  };
  struct History {
    float ceiling = 0;
    float anchor = 0;
    float stiffness = 1;
    Count was_free = 0;
    std::int32_t last_dispute = -1;
    std::int32_t streak = 0;  ///< Rounds unsold in a row; negative for oversold.
  };
  struct Dispute {
    std::uint32_t lot;
    float rise;  ///< The most that any tuple's profit has gained by it.
  };
  struct Zone {
    explicit Zone(const Market& market) : chooser(market.units.limits(), market.kinds) {}

    std::uint32_t first_lot = 0;
    std::uint32_t end_lot = 0;
    Tuples tuples;
    std::vector<float> shortfalls;  ///< How far each closed tuple is from a profit, at least.
    std::vector<std::uint8_t> open;
    std::vector<std::int32_t> last_open;
    std::vector<std::uint32_t> bidder_starts;  ///< For each lot, the tuples that list it.
    std::vector<std::uint32_t> bidders;
    std::vector<Dispute> disputes;
    std::vector<std::uint32_t> due;
    std::vector<Offer> offers;
    Chooser chooser;
    std::size_t work = 0;
  };

  void renew(Zone& zone, const Tuples& tuples, std::span<const std::uint32_t> chosen) const;
  void move_prices(Zone& zone, const Terms& terms);
  static void notify(Zone& zone, std::span<const Dispute> disputes);
  void let_bid(Zone& zone, const Terms& terms);
  [[nodiscard]] float most_profit(std::span<const Tuples::Entry> tuple, const Terms& terms) const;
  float bid(Zone& zone, std::span<Tuples::Entry> tuple, const Terms& terms);

  Market& market_;
  std::vector<Stock> stock_;
  std::vector<History> histories_;
  std::vector<Zone> zones_;  ///< The last is for the tuples that cross borders.
  std::int32_t round_ = 0;
};

}  // namespace roughcut::local
