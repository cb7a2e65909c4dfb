#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "roughcut/privacy/local/auction/market.hpp"

namespace roughcut::local {

/// Which tuples may take copies that others hold.
enum class Overbuyers : std::uint8_t { all, diluting, none };

/// The terms of one round. Step and inertia grow with a lot's price.
struct Terms {
  float step = 0;     ///< How far a price moves when its lot is unsold, or sold twice.
  float inertia = 0;  ///< A bonus on copies that nobody else holds, and a fine on those held.
  /// How much a lot's inertia grows each time that it comes into dispute. Lots that no prices can
  /// settle are settled by this, while the rest stay free to move.
  float stiffening = 0;
  /// From 0 to 1: how much of its extra inertia a group is spared, if it is larger than k in order
  /// to dilute a target. With all of it, such a group stays where it first happened to form.
  float leniency = 0;
  Overbuyers overbuyers = Overbuyers::all;
};

/// What a lot's steps and inertia are multiples of.
inline float scale_of(float price) {
  return (1 + std::abs(price)) / 2;
}

/// What tuples see of a lot.
struct Shelf {
  static constexpr float needed = -std::numeric_limits<float>::infinity();

  Count free = 0;  ///< Negative if oversold.
  float price = 0;
  float inertia = 0;  ///< As a multiple of the round's.
  std::uint32_t copies = 0;
  std::uint32_t kind = 0;
  std::uint32_t holder = 0;  ///< The tuple that took a copy last. It may have given it back.
  float spare_at = needed;   ///< What a copy costs a holder that is safe without it.
};

/// A reason for the tuples that list a lot to bid again.
struct Dispute {
  std::uint32_t lot;
  /// 1 if it is unsold; -1 if it is sold twice; 0 if its holder has become easier to take over.
  std::int32_t direction;
  float rise;  ///< The most that any tuple's profit has gained by it.
};

/// The lots' prices, and how much of each is sold.
class Stock {
 public:
  explicit Stock(const Market& market);

  Shelf& operator[](std::uint32_t lot) { return shelves_[lot]; }
  const Shelf& operator[](std::uint32_t lot) const { return shelves_[lot]; }
  /// Must follow a change to the lot's free copies.
  void recount(std::uint32_t lot) { in_dispute_[lot] = shelves_[lot].free != 0; }

  /// Whether the lot still is as the dispute says. If not, the next dispute over it is news to all.
  bool stands(const Dispute& dispute) {
    const Count free = shelves_[dispute.lot].free;
    if (std::clamp<Count>(free, -1, 1) == dispute.direction) return true;
    histories_[dispute.lot].was_free = 0;
    return false;
  }

  /// Raises the prices of these lots where copies are unsold, and lowers them where oversold.
  void move_prices(std::uint32_t first_lot, std::uint32_t end_lot, std::int32_t round,
                   const Terms& terms, std::vector<Dispute>& disputes);
  /// Far above its present price, a lot would have better tuples than those found for it.
  void set_ceilings();
  /// Moves each lot's anchor a share of the way to its price, then its price towards the anchor.
  /// That undoes what old disputes did to prices.
  void anchor_prices(float follow, float pull);
  /// Tells the market the anchors, for the next search for tuples.
  void publish(Market& market) const;

 private:
  struct History {
    float ceiling = 0;
    float anchor = 0;
    float stiffness = 1;
    std::int32_t last_dispute = -1;
    Count was_free = 0;
    std::int32_t streak = 0;  ///< Rounds unsold in a row; negative for oversold.
  };

  Dispute move_price(std::uint32_t lot, std::int32_t round, const Terms& terms);

  std::vector<Shelf> shelves_;
  std::vector<History> histories_;
  std::vector<std::uint8_t> in_dispute_;
};

}  // namespace roughcut::local
