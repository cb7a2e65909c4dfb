#include "roughcut/privacy/local/auction/shortlist.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace roughcut::local {

Shortlist::Shortlist(const Market& market, const Breadth& breadth)
    : lots_(market.lots),
      least_profit_(-breadth.most_deficit),
      diluents_(market.size_to_dilute() - market.units.limits().k),
      chooser_(market.units.limits(), market.kinds),
      leaders_(lots_.size(), breadth.per_lot) {}

void Shortlist::offer(std::span<const Covered> covered, Finds& finds) {
  offers_.resize(covered.size());
  for (std::size_t at = 0; at < covered.size(); ++at) {
    const Lot& lot = lots_[covered[at].lot];
    offers_[at] = {covered[at].slack, lot.copies, lot.kind, covered[at].lot};
  }
  const float profit = chooser_.choose(offers_);
  if (profit <= least_profit_) return;
  const std::span<const std::uint32_t> taken = chooser_.taken();
  const float score = profit / std::accumulate(taken.begin(), taken.end(), 0.0F);
  bool leads = false;
  for (std::size_t at = 0; at < taken.size(); ++at) {
    if (taken[at] > 0) leads |= leaders_.enter(offers_[at].place, score);
  }
  if (!leads) return;

  const std::size_t spare = 6 + taken.size() / 3 + (offers_[0].kind != 0 ? 2 * diluents_ / 3 : 0);
  std::array<std::size_t, 2> spares{spare, spare};
  for (std::size_t at = 0; at < offers_.size(); ++at) {
    const Offer& offer = offers_[at];
    const bool is_taken = at < taken.size() && taken[at] > 0;
    if (std::size_t& left = spares[offer.kind != 0]; !is_taken) {
      if (left == 0) continue;
      --left;
    }
    finds.tuples.entries.push_back(
        {offer.place, lots_[offer.place].price - offer.profit, is_taken});
  }
  finds.tuples.starts.push_back(finds.tuples.entries.size());
  finds.scores.push_back(score);
}

void Shortlist::forget(std::span<const Covered> covered) {
  for (const Covered one : covered) leaders_.clear(one.lot);
}

Tuples leading_tuples(std::span<Finds> all, std::size_t lots, std::size_t per_lot) {
  Leaders leaders(lots, per_lot);
  for (const Finds& finds : all) {
    for (std::size_t index = 0; index < finds.tuples.size(); ++index) {
      for (const Tuples::Entry& entry : finds.tuples[index]) {
        if (entry.taken != 0) leaders.enter(entry.lot, finds.scores[index]);
      }
    }
  }
  Tuples tuples;
  for (Finds& finds : all) {
    for (std::size_t index = 0; index < finds.tuples.size(); ++index) {
      bool leads = false;
      for (Tuples::Entry& entry : finds.tuples[index]) {
        leads |=
            std::exchange(entry.taken, 0) != 0 && leaders.holds(entry.lot, finds.scores[index]);
      }
      if (leads) tuples.push_back(finds.tuples[index]);
    }
  }
  return tuples;
}

}  // namespace roughcut::local
