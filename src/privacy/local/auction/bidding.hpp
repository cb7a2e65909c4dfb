#pragma once

#include <optional>
#include <vector>

#include "roughcut/privacy/local/auction/bidder.hpp"

namespace roughcut::local {

/// Rounds in which prices move, and tuples take and give up lots. A tuple bids again only once
/// prices have moved enough to change its mind, so a round costs in proportion to the lots that are
/// still in dispute.
///
/// The lots are in zones. Tuples within one zone bid side by side with other zones', and those that
/// cross a border bid afterwards, so the outcome does not depend on the number of threads.
class Bidding {
 public:
  explicit Bidding(const Market& market);
  Bidding(const Bidding&) = delete;
  Bidding& operator=(const Bidding&) = delete;

  /// Lets these tuples bid, in place of those that have long been closed.
  void admit(const Tuples& tuples);
  /// Runs that many rounds in each zone, and lets the crossing tuples bid in the last.
  void run(const Terms& terms, Job& job, int rounds = 1);
  /// So few tuples cross a border that they need not bid in every round.
  [[nodiscard]] bool zones_stand_apart() const;

  /// Runs trials (trials.hpp) in each zone. No lot may be oversold.
  void improve(float inertia, double most_work, Job& job);

  Stock& stock() { return stock_; }
  /// How many lots were unsold, or sold twice, when the last round began.
  [[nodiscard]] std::size_t disputes() const;
  /// How many times tuples have looked at a lot, in the busiest zone and across borders.
  [[nodiscard]] std::size_t work() const;
  [[nodiscard]] Groups groups() const;
  /// Nothing while some lot is oversold.
  [[nodiscard]] std::optional<Group> unsold() const;

 private:
  struct alignas(64) Zone {
    Bidder bidder;
    std::vector<Dispute> disputes;
    std::size_t lots_in_dispute = 0;
    std::int32_t round = 0;
    std::vector<std::uint32_t> due;      ///< To bid, whatever the disputes.
    std::vector<std::uint32_t> put_off;  ///< Until the crossing tuples' turn.
    std::vector<std::uint32_t> woken;
  };

  [[nodiscard]] bool is_crossing(const Zone& zone) const { return &zone == &zones_.back(); }
  void let_bid(Zone& zone, const Terms& terms);
  void answer(Dispute dispute, Zone& zone, const Terms& terms);
  void consider(std::uint32_t tuple, Zone& zone, const Terms& terms);

  const Market& market_;
  Stock stock_;
  Roster roster_;
  std::vector<Zone> zones_;  ///< The last is for the tuples that cross borders.
};

}  // namespace roughcut::local
