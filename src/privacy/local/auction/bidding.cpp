#include "roughcut/privacy/local/auction/bidding.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/auction/trials.hpp"

namespace roughcut::local {
namespace {

// Below this many disputes, a round is shorter than waking a thread.
constexpr std::size_t disputes_worth_threads = 100;
constexpr std::int32_t rounds_that_closed_tuples_stay = 10;

template <typename Value>
void shuffle(std::vector<Value>& values, Random& random) {
  for (std::size_t size = values.size(); size > 1; --size) {
    std::swap(values[size - 1], values[random.below(size)]);
  }
}

}  // namespace

Bidding::Bidding(const Market& market)
    : market_(market),
      stock_(market),
      zones_(market.zone_ends.size() + 1, Zone{Bidder(market, stock_, roster_)}) {}

void Bidding::admit(const Tuples& tuples) {
  roster_.renew(market_, tuples, zones_[0].round - rounds_that_closed_tuples_stay);
  stock_.set_ceilings();
  for (std::size_t zone = 0; zone < zones_.size(); ++zone) {
    zones_[zone].due.resize(roster_.zone_starts[zone + 1] - roster_.zone_starts[zone]);
    std::iota(zones_[zone].due.begin(), zones_[zone].due.end(), roster_.zone_starts[zone]);
  }
  // The tuples have new numbers. An unsold lot gets one of its own zone, if any lists it.
  for (auto tuple = static_cast<std::uint32_t>(roster_.tuples.size()); tuple-- > 0;) {
    for (const Tuples::Entry& entry : roster_.tuples[tuple]) stock_[entry.lot].holder = tuple;
  }
  for (std::uint32_t tuple = 0; tuple < roster_.tuples.size(); ++tuple) {
    if (!roster_.is_open(tuple)) continue;
    for (const Tuples::Entry& entry : roster_.tuples[tuple]) {
      if (entry.taken > 0) stock_[entry.lot].holder = tuple;
    }
  }
}

bool Bidding::zones_stand_apart() const {
  return 100 * (roster_.tuples.size() - roster_.zone_starts.end()[-2]) < roster_.tuples.size();
}

void Bidding::run(const Terms& terms, Job& job, int rounds) {
  job.check_all_but_time();
  const auto inner = std::span(zones_).first(zones_.size() - 1);
  const auto run_zone = [&](std::size_t index, std::size_t /*worker*/) {
    Zone& zone = inner[index];
    for (int round = 0; round < rounds; ++round) {
      zone.disputes.clear();
      stock_.move_prices(index == 0 ? 0 : market_.zone_ends[index - 1], market_.zone_ends[index],
                         ++zone.round, terms, zone.disputes);
      zone.lots_in_dispute = zone.disputes.size();
      let_bid(zone, terms);
    }
  };
  if (disputes() * rounds >= disputes_worth_threads) {
    job.parallel_for(inner.size(), run_zone);
  } else {
    for (std::size_t index = 0; index < inner.size(); ++index) run_zone(index, 0);
  }
  Zone& crossing = zones_.back();
  crossing.round += rounds;
  crossing.disputes.clear();
  for (Zone& zone : inner) {
    crossing.due.insert(crossing.due.end(), zone.put_off.begin(), zone.put_off.end());
    zone.put_off.clear();
    std::ranges::copy_if(zone.disputes, std::back_inserter(crossing.disputes),
                         [&](Dispute one) { return !roster_.listing(one.lot, true).empty(); });
  }
  let_bid(crossing, terms);
}

void Bidding::let_bid(Zone& zone, const Terms& terms) {
  Random random(zone.round);
  shuffle(zone.due, random);
  shuffle(zone.disputes, random);
  for (const std::uint32_t tuple : zone.due) consider(tuple, zone, terms);
  zone.due.clear();
  // The bids add to the list.
  for (std::size_t at = 0; at < zone.disputes.size(); ++at) answer(zone.disputes[at], zone, terms);
}

/// The tuples that list the lot bid in turn, from a random one on, until the dispute is over.
void Bidding::answer(Dispute dispute, Zone& zone, const Terms& terms) {
  if (!stock_.stands(dispute)) return;
  const std::span<const std::uint32_t> listing = roster_.listing(dispute.lot, is_crossing(zone));
  zone.woken.resize(std::max(zone.woken.size(), listing.size()));
  std::size_t woken = 0;
  for (const std::uint32_t tuple : listing) {
    Roster::Standing& standing = roster_.standings[tuple];
    const bool is_open = standing.shortfall == 0;
    const bool waits = standing.last_bid == zone.round || (is_open && dispute.direction == 0);
    const bool wakes = !waits && standing.shortfall <= dispute.rise;
    standing.shortfall -= waits || wakes ? 0 : dispute.rise;
    zone.woken[woken] = tuple;
    woken += wakes;
  }
  const std::size_t first = Random(scramble(zone.round, dispute.lot)).below(woken);
  constexpr std::size_t fetched_ahead = 16;
  for (const std::uint32_t tuple : std::span(zone.woken).first(std::min(woken, fetched_ahead))) {
    __builtin_prefetch(roster_.tuples[tuple].data());
  }
  for (std::size_t at = first; at < first + woken; ++at) {
    consider(zone.woken[at < woken ? at : at - woken], zone, terms);
    if (!stock_.stands(dispute)) return;
  }
}

void Bidding::consider(std::uint32_t tuple, Zone& zone, const Terms& terms) {
  const std::uint32_t first_foreign = roster_.zone_starts.end()[is_crossing(zone) ? -1 : -2];
  roster_.standings[tuple].last_bid = zone.round;
  if (!zone.bidder.consider(tuple, terms, first_foreign, &zone.disputes)) {
    zone.put_off.push_back(tuple);
  }
  if (roster_.is_open(tuple)) roster_.last_open[tuple] = zone.round;
}

void Bidding::improve(float inertia, double most_work, Job& job) {
  job.parallel_for(zones_.size() - 1, [&](std::size_t zone, std::size_t) {
    run_trials(market_, stock_, roster_, zone, inertia, most_work, job);
  });
}

std::size_t Bidding::disputes() const {
  std::size_t count = 0;
  for (const Zone& zone : zones_) count += zone.lots_in_dispute;
  return count;
}

std::size_t Bidding::work() const {
  std::size_t inner = 0;
  for (const Zone& zone : std::span(zones_).first(zones_.size() - 1)) {
    inner = std::max(inner, zone.bidder.work());
  }
  return inner + zones_.back().bidder.work();
}

Groups Bidding::groups() const {
  Groups groups;
  for (std::uint32_t tuple = 0; tuple < roster_.tuples.size(); ++tuple) {
    if (!roster_.is_open(tuple)) continue;
    Group& group = groups.emplace_back();
    for (const Tuples::Entry& entry : roster_.tuples[tuple]) {
      if (entry.taken > 0) group.push_back({market_.block[entry.lot].unit, entry.taken});
    }
  }
  return groups;
}

std::optional<Group> Bidding::unsold() const {
  Group group;
  for (std::uint32_t lot = 0; lot < market_.lots.size(); ++lot) {
    if (stock_[lot].free < 0) return std::nullopt;
    if (stock_[lot].free > 0) group.push_back({market_.block[lot].unit, stock_[lot].free});
  }
  return group;
}

}  // namespace roughcut::local
