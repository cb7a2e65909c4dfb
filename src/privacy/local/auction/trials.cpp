#include "roughcut/privacy/local/auction/trials.hpp"

#include <algorithm>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/auction/bidder.hpp"

namespace roughcut::local {
namespace {

constexpr float most_shortfall = 0.5F;
constexpr float share_of_inertia = 0.6F;
constexpr float step = 0.2F;
// A trial that passes one of these seldom ends well.
constexpr int most_rounds = 20;
constexpr std::size_t most_disputes = 6;
constexpr float most_excess = 1;
constexpr float rounding = 1e-4F;

class Trials {
 public:
  Trials(const Market& market, Stock& stock, Roster& roster, float inertia)
      : market_(market),
        stock_(stock),
        roster_(roster),
        terms_{.inertia = inertia * share_of_inertia},
        first_foreign_(roster.zone_starts.end()[-2]),
        journal_(stock, roster),
        bidder_(market, stock, roster, &journal_) {}

  [[nodiscard]] std::size_t work() const { return bidder_.work(); }

  /// Whether the cost fell. A change that leaves it as it was stands too, and may lead to others.
  bool try_to_open(std::uint32_t tuple) {
    const bool ended =
        bidder_.force_open(tuple, terms_, first_foreign_, most_shortfall) && bid_out();
    const float added = journal_.added_cost();
    ended&& added < rounding ? journal_.clear() : journal_.undo();
    return ended && added < -rounding;
  }

 private:
  /// Whether the disputes came to an end.
  bool bid_out() {
    for (int round = 0;; ++round) {
      lots_.clear();
      journal_.for_each_lot([&](std::uint32_t lot) {
        if (stock_[lot].free != 0 && std::ranges::count(lots_, lot) == 0) lots_.push_back(lot);
      });
      if (lots_.empty()) return true;
      if (round == most_rounds || lots_.size() > most_disputes) return false;
      // What the trial would cost if the disputes could be ended at about the lots' usual prices.
      float excess = journal_.added_cost();
      for (const std::uint32_t lot : lots_) {
        excess += static_cast<float>(stock_[lot].free) * market_.lots[lot].price + 0.1F;
      }
      if (excess > most_excess) return false;

      disputes_.clear();
      for (const std::uint32_t lot : lots_) {
        Shelf& shelf = stock_[lot];
        disputes_.push_back({lot, shelf.free > 0 ? 1 : -1, 0});
        shelf.price +=
            step * scale_of(shelf.price) * static_cast<float>(disputes_.back().direction);
      }
      for (const Dispute dispute : disputes_) answer(dispute);
    }
  }

  void answer(Dispute dispute) {
    const std::span<const std::uint32_t> listing = roster_.listing(dispute.lot, false);
    const std::size_t first = random_.below(listing.size());
    for (std::size_t at = first; at < first + listing.size() && stock_.stands(dispute); ++at) {
      const std::uint32_t tuple = listing[at < listing.size() ? at : at - listing.size()];
      if (dispute.direction > 0 || roster_.is_open(tuple)) {
        bidder_.consider(tuple, terms_, first_foreign_, nullptr);
      }
    }
  }

  const Market& market_;
  Stock& stock_;
  Roster& roster_;
  Terms terms_;
  std::uint32_t first_foreign_;
  Journal journal_;
  Bidder bidder_;
  Random random_{0};
  std::vector<std::uint32_t> lots_;
  std::vector<Dispute> disputes_;
};

}  // namespace

void run_trials(const Market& market, Stock& stock, Roster& roster, std::size_t zone, float inertia,
                double most_work, Job& job) {
  Trials trials(market, stock, roster, inertia);
  for (bool improved = true; std::exchange(improved, false);) {
    for (auto tuple = roster.zone_starts[zone]; tuple < roster.zone_starts[zone + 1]; ++tuple) {
      if (roster.is_open(tuple)) continue;
      job.check_all_but_time();
      if (static_cast<double>(trials.work()) > most_work || job.out_of_time()) return;
      improved |= trials.try_to_open(tuple);
    }
  }
}

}  // namespace roughcut::local
