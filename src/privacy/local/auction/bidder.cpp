#include "roughcut/privacy/local/auction/bidder.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace roughcut::local {
namespace {

constexpr float hopeless = -1e9F;
// Without it, two tuples that are as good as each other would trade places for ever.
constexpr float margin = 0.02F;
constexpr float fine_for_a_third_buyer = 3;

/// How many copies of a lot one tuple may take from others at a time.
std::uint32_t most_contested(std::uint32_t copies) {
  return std::min(copies, 4 + copies / 8);
}

float price_if_free(const Shelf& shelf, float inertia) {
  return shelf.price + inertia * shelf.inertia;
}

/// A holder that can spare the copy loses only its profit on it, which may be less than the fine.
float price_if_held(const Shelf& shelf, float inertia) {
  return std::max(shelf.price - inertia * shelf.inertia,
                  std::min(shelf.spare_at, shelf.price) - margin);
}

float price_if_taken(const Shelf& shelf, float inertia) {
  return shelf.free < 0 ? shelf.price - fine_for_a_third_buyer * inertia * shelf.inertia
                        : price_if_held(shelf, inertia);
}

}  // namespace

Bidder::Bidder(const Market& market, Stock& stock, Roster& roster, Journal* journal)
    : stock_(stock),
      roster_(roster),
      journal_(journal),
      k_(static_cast<float>(market.units.limits().k)),
      dilution_(1 - k_ / static_cast<float>(market.size_to_dilute())),
      chooser_(market.units.limits(), market.kinds) {}

bool Bidder::consider(std::uint32_t tuple, const Terms& terms, std::uint32_t first_foreign,
                      std::vector<Dispute>* disputes) {
  float profit = 0;
  if (roster_.is_open(tuple)) {
    const float before = roster_.profits[tuple];
    profit = bid(tuple, terms, 0);
    if (disputes != nullptr && profit > 0 && profit < before) {
      // Its rivals list the dearest lot that it has to itself.
      const std::span<const Tuples::Entry> entries = roster_.tuples[tuple];
      const auto kept = std::ranges::find_if(entries, [&](const Tuples::Entry& entry) {
        return entry.taken > 0 && stock_[entry.lot].copies == 1 && stock_[entry.lot].free == 0;
      });
      if (kept != entries.end()) disputes->push_back({kept->lot, 0, before - profit});
    }
  } else {
    auto [alone, by_takeover, rival] = look(tuple, terms);
    if (by_takeover > 0 && rival >= first_foreign) return false;
    if (by_takeover > 0) by_takeover = take_over(tuple, rival, terms);
    if (by_takeover <= 0 && alone > 0) alone = bid(tuple, terms, 0);
    profit = std::max(alone, by_takeover);
  }
  // Past this, the rises that are taken off a shortfall would be lost in rounding.
  constexpr float most_shortfall = 10;
  roster_.standings[tuple].shortfall = std::clamp(-profit, 0.0F, most_shortfall);
  return true;
}

bool Bidder::force_open(std::uint32_t tuple, const Terms& terms, std::uint32_t first_foreign,
                        float most_loss) {
  constexpr float subsidy_to_stay = 3;
  forced_ = tuple;
  subsidy_ = most_loss;
  const auto [alone, by_takeover, rival] = look(tuple, terms);
  const bool opened =
      (by_takeover > -most_loss && rival < first_foreign && take_over(tuple, rival, terms) > 0) ||
      (alone > -most_loss && bid(tuple, terms, 0) > 0);
  subsidy_ = subsidy_to_stay;
  return opened;
}

// A tuple lists its dearest lot first, and that is the target if it dilutes one.
bool Bidder::dilutes(std::span<const Tuples::Entry> entries) const {
  return dilution_ > 0 && stock_[entries[0].lot].kind != 0;
}

float Bidder::inertia_of(std::span<const Tuples::Entry> entries, const Terms& terms) const {
  return terms.inertia * (dilutes(entries) ? 1 - terms.leniency * dilution_ : 1);
}

Bidder::Prospect Bidder::look(std::uint32_t tuple, const Terms& terms) {
  const std::span<const Tuples::Entry> entries = roster_.tuples[tuple];
  const float inertia = inertia_of(entries, terms);
  work_ += entries.size();
  // A rival that is worth the name holds one of the dearest lots.
  std::array<std::uint32_t, 3> rivals{};
  std::array<float, rivals.size()> fines{};
  for (std::size_t at = 0; at < rivals.size(); ++at) {
    rivals[at] = stock_[entries[std::min(at, entries.size() - 1)].lot].holder;
  }

  float profit = 0;
  float paying = 0;
  float best_filler = hopeless;
  for (const Tuples::Entry& entry : entries) {
    const Shelf& shelf = stock_[entry.lot];
    const bool free = shelf.free > 0;
    const float if_free = price_if_free(shelf, inertia);
    const float price = free ? if_free : price_if_held(shelf, inertia);
    const float each = price - entry.cost;
    const auto copies = static_cast<float>(free ? shelf.copies : most_contested(shelf.copies));
    profit += std::max(each, 0.0F) * copies;
    paying += each > 0 ? copies : 0;
    best_filler = std::max(best_filler, each > 0 ? hopeless : each);
    const float fine = (if_free - price) * copies;
    for (std::size_t at = 0; at < rivals.size(); ++at) {
      fines[at] += shelf.holder == rivals[at] ? fine : 0;
    }
  }

  Prospect prospect{profit + std::max(k_ - paying, 0.0F) * best_filler, hopeless, 0};
  for (std::size_t at = 0; at < rivals.size(); ++at) {
    const float gain = prospect.alone + fines[at] - roster_.profits[rivals[at]] - margin;
    if (gain > prospect.by_takeover) prospect = {prospect.alone, gain, rivals[at]};
  }
  if (prospect.by_takeover < prospect.alone) prospect.by_takeover = hopeless;
  return prospect;
}

/// Gives back what the tuple holds, and takes its best group if the profit is above `to_beat`.
/// Returns by how much it is.
float Bidder::bid(std::uint32_t tuple, const Terms& terms, float to_beat) {
  const std::span<Tuples::Entry> entries = roster_.tuples[tuple];
  const float inertia = inertia_of(entries, terms);
  const bool may_overbuy = terms.overbuyers == Overbuyers::all ||
                           (terms.overbuyers == Overbuyers::diluting && dilutes(entries));
  work_ += 3 * entries.size();
  if (journal_ != nullptr) journal_->note(tuple);
  if (tuple == forced_) to_beat -= subsidy_;
  if (offers_.size() < 2 * entries.size()) offers_.resize(2 * entries.size());
  std::size_t count = 0;
  for (std::uint32_t at = 0; at < entries.size(); ++at) {
    Tuples::Entry& entry = entries[at];
    Shelf& shelf = stock_[entry.lot];
    shelf.free += entry.taken;
    const auto free = static_cast<std::uint32_t>(std::max<Count>(shelf.free, 0));
    offers_[count] = {price_if_free(shelf, inertia) - entry.cost, free, shelf.kind, at};
    count += free > 0;
    const std::uint32_t held = std::min(shelf.copies - free, most_contested(shelf.copies));
    offers_[count] = {price_if_taken(shelf, inertia) - entry.cost, held, shelf.kind, at};
    count += held > 0 && may_overbuy;
    if (std::exchange(entry.taken, 0) > 0) shelf.spare_at = Shelf::needed;
    stock_.recount(entry.lot);
  }

  const float profit = chooser_.choose(std::span(offers_).first(count));
  roster_.profits[tuple] = profit > to_beat ? profit : Roster::closed;
  if (profit <= to_beat) return profit - to_beat;
  const std::span<const std::uint32_t> taken = chooser_.taken();
  const bool has_spare = chooser_.has_spare();
  for (std::size_t at = 0; at < taken.size(); ++at) {
    if (taken[at] == 0) continue;
    Tuples::Entry& entry = entries[offers_[at].place];
    Shelf& shelf = stock_[entry.lot];
    entry.taken += taken[at];
    shelf.free -= taken[at];
    shelf.holder = tuple;
    if (has_spare && shelf.free >= 0) shelf.spare_at = entry.cost;
    stock_.recount(entry.lot);
  }
  return profit - to_beat;
}

float Bidder::take_over(std::uint32_t tuple, std::uint32_t rival, const Terms& terms) {
  if (rival == forced_) return hopeless;
  if (journal_ != nullptr) journal_->note(rival);
  const std::span<Tuples::Entry> theirs = roster_.tuples[rival];
  const float inertia = inertia_of(theirs, terms);
  work_ += theirs.size();
  float their_profit = 0;
  for (const Tuples::Entry& entry : theirs) {
    Shelf& shelf = stock_[entry.lot];
    shelf.free += entry.taken;
    const auto free = static_cast<float>(std::clamp<Count>(shelf.free, 0, entry.taken));
    const float held = static_cast<float>(entry.taken) - free;
    their_profit += free * (price_if_free(shelf, inertia) - entry.cost) +
                    held * (price_if_taken(shelf, inertia) - entry.cost);
  }

  const float gain = bid(tuple, terms, std::max(their_profit, 0.0F) + margin);
  roster_.profits[rival] = gain > 0 ? Roster::closed : their_profit;
  for (Tuples::Entry& entry : theirs) {
    Shelf& shelf = stock_[entry.lot];
    if (gain <= 0) {
      shelf.free -= entry.taken;
    } else if (std::exchange(entry.taken, 0) > 0 && shelf.holder != tuple) {
      shelf.spare_at = Shelf::needed;
    }
    stock_.recount(entry.lot);
  }
  return gain;
}

}  // namespace roughcut::local
