#include "roughcut/privacy/local/bidding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "roughcut/job/random.hpp"

namespace roughcut::local {
namespace {

// Below this many disputes, a round is shorter than waking a thread.
constexpr std::size_t disputes_worth_threads = 150;
constexpr std::int32_t rounds_that_closed_tuples_stay = 10;

/// What a lot's steps and inertia are multiples of.
float scale_of(float price) {
  return (1 + std::abs(price)) / 2;
}

/// How many copies of a lot one tuple may take from others at a time.
std::uint32_t most_contested(std::uint32_t copies) {
  return std::min(copies, 4 + copies / 8);
}

}  // namespace

Bidding::Bidding(Market& market)
    : market_(market),
      histories_(market.lots.size()),
      zones_(market.zone_ends.size() + 1, Zone(market)) {
  for (const Lot& lot : market.lots) {
    stock_.push_back({lot.copies, lot.price, scale_of(lot.price), lot.copies, lot.kind});
  }
  for (std::size_t zone = 0; zone < market.zone_ends.size(); ++zone) {
    zones_[zone].first_lot = zone == 0 ? 0 : market.zone_ends[zone - 1];
    zones_[zone].end_lot = market.zone_ends[zone];
  }
  zones_.back().end_lot = market.zone_ends.back();
}

void Bidding::admit(const Tuples& tuples, Job& job) {
  std::vector<std::vector<std::uint32_t>> chosen(zones_.size());
  for (std::uint32_t tuple = 0; tuple < tuples.size(); ++tuple) {
    const auto [least, most] = std::ranges::minmax(tuples[tuple], {}, &Tuples::Entry::lot);
    const auto home = std::ranges::find_if(zones_, [&](const Zone& zone) {
      return zone.first_lot <= least.lot && most.lot < zone.end_lot;
    });
    chosen[home - zones_.begin()].push_back(tuple);
  }
  job.parallel_for(zones_.size(), [&](std::size_t zone, std::size_t) {
    renew(zones_[zone], tuples, chosen[zone]);
  });
  // Far above this price a lot would have better tuples than those found for it.
  for (std::size_t lot = 0; lot < stock_.size(); ++lot) {
    histories_[lot].ceiling = stock_[lot].price + 1.5F * scale_of(stock_[lot].price);
  }
}

void Bidding::renew(Zone& zone, const Tuples& tuples, std::span<const std::uint32_t> chosen) const {
  Tuples kept;
  for (std::size_t tuple = 0; tuple < zone.tuples.size(); ++tuple) {
    if (zone.open[tuple] == 0 && zone.last_open[tuple] + rounds_that_closed_tuples_stay < round_)
      continue;
    zone.open[kept.size()] = zone.open[tuple];
    zone.last_open[kept.size()] = zone.last_open[tuple];
    kept.push_back(zone.tuples[tuple]);
  }
  zone.open.resize(kept.size());
  zone.last_open.resize(kept.size());
  for (const std::uint32_t tuple : chosen) kept.push_back(tuples[tuple]);
  zone.tuples = std::move(kept);
  zone.open.resize(zone.tuples.size());
  zone.last_open.resize(zone.tuples.size(), std::numeric_limits<std::int32_t>::min());
  zone.shortfalls.assign(zone.tuples.size(), -1);
  zone.due.resize(zone.tuples.size());
  std::iota(zone.due.begin(), zone.due.end(), 0);

  zone.bidder_starts.assign(zone.end_lot - zone.first_lot + 1, 0);
  for (const Tuples::Entry& entry : zone.tuples.entries) {
    ++zone.bidder_starts[entry.lot - zone.first_lot];
  }
  std::partial_sum(zone.bidder_starts.begin(), zone.bidder_starts.end(),
                   zone.bidder_starts.begin());
  zone.bidders.resize(zone.tuples.entries.size());
  for (std::uint32_t tuple = 0; tuple < zone.tuples.size(); ++tuple) {
    for (const Tuples::Entry& entry : zone.tuples[tuple]) {
      zone.bidders[--zone.bidder_starts[entry.lot - zone.first_lot]] = tuple;
    }
  }
}

void Bidding::run_round(const Terms& terms, Job& job) {
  ++round_;
  const auto inner = std::span(zones_).first(zones_.size() - 1);
  const auto run_zone = [&](std::size_t index, std::size_t /*worker*/) {
    Zone& zone = inner[index];
    move_prices(zone, terms);
    notify(zone, zone.disputes);
    let_bid(zone, terms);
  };
  if (disputes() >= disputes_worth_threads) {
    job.parallel_for(inner.size(), run_zone);
  } else {
    for (std::size_t index = 0; index < inner.size(); ++index) run_zone(index, 0);
  }
  for (const Zone& zone : inner) notify(zones_.back(), zone.disputes);
  let_bid(zones_.back(), terms);
}

void Bidding::move_prices(Zone& zone, const Terms& terms) {
  // A lot that stays in dispute is far from its price, and moves faster each round.
  constexpr float haste = 0.15F;
  zone.disputes.clear();
  for (std::uint32_t lot = zone.first_lot; lot < zone.end_lot; ++lot) {
    Stock& stock = stock_[lot];
    if (stock.free == 0) continue;
    History& history = histories_[lot];
    const std::int32_t direction = stock.free > 0 ? 1 : -1;
    if (std::exchange(history.last_dispute, round_) != round_ - 1 ||
        history.streak * direction < 0) {
      history.streak = 0;
      history.was_free = 0;
      history.stiffness += terms.stiffening;
    }
    history.streak += direction;
    const float speed = static_cast<float>(direction) + haste * static_cast<float>(history.streak);
    const float change =
        std::min(terms.step * scale_of(stock.price) * speed, history.ceiling - stock.price);
    stock.price += change;
    stock.inertia = scale_of(stock.price) * history.stiffness;
    market_.lots[lot].price = stock.price;

    const Count free = std::max<Count>(stock.free, 0);
    const Count freed = std::max<Count>(free - std::exchange(history.was_free, free), 0);
    zone.disputes.push_back(
        {lot, static_cast<float>(free) * change +
                  static_cast<float>(2 * freed) * terms.inertia * stock.inertia});
  }
}

void Bidding::anchor_prices(float follow, float pull) {
  for (std::size_t lot = 0; lot < stock_.size(); ++lot) {
    float& price = stock_[lot].price;
    float& anchor = histories_[lot].anchor;
    anchor += follow * (price - anchor);
    price += pull * (anchor - price);
  }
}

// An open tuple has a shortfall of 0, so any dispute wakes it; one that is due has a negative one.
void Bidding::notify(Zone& zone, std::span<const Dispute> disputes) {
  for (const Dispute dispute : disputes) {
    const std::uint32_t* starts = &zone.bidder_starts[dispute.lot - zone.first_lot];
    for (const std::uint32_t tuple :
         std::span(zone.bidders).subspan(starts[0], starts[1] - starts[0])) {
      float& shortfall = zone.shortfalls[tuple];
      if (shortfall < 0) continue;
      shortfall -= dispute.rise;
      if (shortfall > 0) continue;
      shortfall = -1;
      zone.due.push_back(tuple);
    }
  }
}

void Bidding::let_bid(Zone& zone, const Terms& terms) {
  Random random(round_);
  for (std::size_t size = zone.due.size(); size > 1; --size) {
    std::swap(zone.due[size - 1], zone.due[random.below(size)]);
  }
  for (std::size_t at = 0; at < zone.due.size(); ++at) {
    if (at + 8 < zone.due.size()) __builtin_prefetch(&zone.tuples.starts[zone.due[at + 8]]);
    if (at + 4 < zone.due.size()) {
      const Tuples::Entry* entries = zone.tuples[zone.due[at + 4]].data();
      __builtin_prefetch(entries);
      __builtin_prefetch(reinterpret_cast<const char*>(entries) + 64);
    }
    const std::uint32_t tuple = zone.due[at];
    const bool was_open = zone.open[tuple] != 0;
    zone.work += zone.tuples[tuple].size();
    float profit = was_open ? 1 : most_profit(zone.tuples[tuple], terms);
    if (profit > 0) profit = bid(zone, zone.tuples[tuple], terms);
    if (was_open) zone.last_open[tuple] = round_;
    zone.open[tuple] = profit > 0;
    zone.shortfalls[tuple] = std::clamp(-profit, 0.0F, 10.0F);
  }
  zone.due.clear();
}

/// A quick upper bound on what `bid` would return.
float Bidding::most_profit(std::span<const Tuples::Entry> tuple, const Terms& terms) const {
  float profit = 0;
  float paying = 0;
  float best_filler = -1e9F;
  for (const Tuples::Entry& entry : tuple) {
    const Stock& stock = stock_[entry.lot];
    const bool free = stock.free > 0;
    const float each =
        stock.price + (free ? terms.inertia : -terms.inertia) * stock.inertia - entry.cost;
    const auto copies = static_cast<float>(free ? stock.copies : most_contested(stock.copies));
    profit += std::max(each, 0.0F) * copies;
    paying += each > 0 ? copies : 0;
    best_filler = std::max(best_filler, each > 0 ? -1e9F : each);
  }
  const auto k = static_cast<float>(market_.units.limits().k);
  return profit + std::max(k - paying, 0.0F) * best_filler;
}

/// Gives back what the tuple holds, and takes its best group if that makes a profit.
float Bidding::bid(Zone& zone, std::span<Tuples::Entry> tuple, const Terms& terms) {
  zone.work += 2 * tuple.size();
  if (zone.offers.size() < 2 * tuple.size()) zone.offers.resize(2 * tuple.size());
  std::size_t count = 0;
  for (std::uint32_t at = 0; at < tuple.size(); ++at) {
    Tuples::Entry& entry = tuple[at];
    Stock& stock = stock_[entry.lot];
    stock.free += std::exchange(entry.taken, 0);
    const float profit = stock.price - entry.cost;
    const float inertia = terms.inertia * stock.inertia;
    const auto free = static_cast<std::uint32_t>(std::max<Count>(stock.free, 0));
    zone.offers[count] = {profit + inertia, free, stock.kind, at};
    count += free > 0;
    const std::uint32_t held = std::min(stock.copies - free, most_contested(stock.copies));
    zone.offers[count] = {profit - inertia * (stock.free < 0 ? 3.0F : 1.0F), held, stock.kind, at};
    count += held > 0 && terms.may_oversell;
  }
  const float profit = zone.chooser.choose(std::span(zone.offers).first(count));
  if (profit <= 0) return profit;
  const std::span<const std::uint32_t> taken = zone.chooser.taken();
  for (std::size_t at = 0; at < taken.size(); ++at) {
    Tuples::Entry& entry = tuple[zone.offers[at].place];
    entry.taken += taken[at];
    stock_[entry.lot].free -= taken[at];
  }
  return profit;
}

std::size_t Bidding::disputes() const {
  std::size_t count = 0;
  for (const Zone& zone : zones_) count += zone.disputes.size();
  return count;
}

std::size_t Bidding::work() const {
  std::size_t work = 0;
  for (const Zone& zone : zones_) work += zone.work;
  return work;
}

Groups Bidding::groups() const {
  Groups groups;
  for (const Zone& zone : zones_) {
    for (std::size_t tuple = 0; tuple < zone.tuples.size(); ++tuple) {
      if (zone.open[tuple] == 0) continue;
      Group& group = groups.emplace_back();
      for (const Tuples::Entry& entry : zone.tuples[tuple]) {
        if (entry.taken > 0) group.push_back({market_.block[entry.lot].unit, entry.taken});
      }
    }
  }
  return groups;
}

Group Bidding::unsold() const {
  Group group;
  for (std::size_t lot = 0; lot < stock_.size(); ++lot) {
    if (stock_[lot].free > 0) group.push_back({market_.block[lot].unit, stock_[lot].free});
  }
  return group;
}

}  // namespace roughcut::local
