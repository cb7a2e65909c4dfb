#include "roughcut/privacy/local/auction.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "roughcut/privacy/local/bidding.hpp"
#include "roughcut/privacy/local/regions.hpp"
#include "roughcut/privacy/local/settle.hpp"
#include "roughcut/privacy/local/tuple_search.hpp"

namespace roughcut::local {
namespace {

// Prices, steps and inertia are multiples of what a unit pays in the start. The numbers in this
// file come from trials on census and hospital tables; they affect the loss, never the safety.

constexpr double search_work_per_lot = 1500;
constexpr double closing_work_per_lot = 3000;
constexpr double closing_rounds = 3500;
constexpr double least_pace = 0.1;
constexpr std::size_t most_columns = 64;

/// A search for tuples, and the quick rounds that then bring prices near their level.
struct Opening {
  Breadth breadth;
  int rounds;
  float step;
};

/// A unit's copies, and what one pays in the start.
struct Payer {
  Member member;
  double paid;
};

std::vector<Payer> payers_in(const Units& units, const Groups& start) {
  std::vector<Payer> shares;
  for (const Group& group : start) {
    const double per_row = units.cost(group) / static_cast<double>(units.tally(group).rows);
    for (const Member member : group) {
      shares.push_back({member, per_row * static_cast<double>(units.load(member).rows())});
    }
  }
  std::ranges::stable_sort(shares, {}, [](const Payer& payer) { return payer.member.unit; });
  std::vector<Payer> payers;
  for (const auto [member, paid] : shares) {
    if (payers.empty() || payers.back().member.unit != member.unit)
      payers.push_back({{member.unit}, 0});
    payers.back().member.copies += member.copies;
    payers.back().paid += paid;
  }
  for (Payer& payer : payers) payer.paid /= static_cast<double>(payer.member.copies);
  return payers;
}

/// First prices are on the low side, where the search for tuples is short.
void add_lot(Market& market, Member member, double paid) {
  const Limits& limits = market.units.limits();
  const Load load = market.units.load(member);
  Lot lot{.copies = static_cast<std::uint32_t>(member.copies)};
  double share = 0.3;
  if (!load.marks_each.empty()) {
    lot.kind = load.marks_each[0].decision + 1;
    share += 0.15 * static_cast<double>(limits.size_for(1) - limits.k);
  }
  lot.price = static_cast<float>(0.3 + share * paid / market.typical_cost);
  market.kinds = std::max<std::size_t>(market.kinds, lot.kind + 1);
  market.block.push_back(member);
  market.lots.push_back(lot);
}

Market open_market(const Units& units, const Groups& start, Job& job) {
  constexpr std::size_t smallest_zone = 2000;
  const std::vector<Payer> payers = payers_in(units, start);
  Market market{.units = units, .typical_cost = 0};
  Group members;
  for (const Payer& payer : payers) {
    members.push_back(payer.member);
    market.typical_cost += payer.paid / static_cast<double>(payers.size());
  }
  const std::size_t zone_size = std::max(members.size() / 3, smallest_zone);
  for (const Group& zone : split_into_blocks(units, std::move(members), zone_size, job)) {
    for (const Member member : zone) {
      const auto payer = std::ranges::lower_bound(payers, member.unit, {},
                                                  [](const Payer& one) { return one.member.unit; });
      add_lot(market, member, payer->paid);
    }
    market.zone_ends.push_back(static_cast<std::uint32_t>(market.lots.size()));
  }
  return market;
}

constexpr Breadth narrow{.most_deficit = 0.15F, .filler_loss = 0.7F, .per_lot = 3};
constexpr Breadth broad{.most_deficit = 0.8F, .filler_loss = 1, .per_lot = 8};
constexpr std::array thorough_openings{Opening{narrow, 8, 0.04F}, Opening{narrow, 25, 0.08F},
                                       Opening{narrow, 25, 0.06F}, Opening{broad, 15, 0.03F}};
constexpr std::array quick_openings{Opening{narrow, 8, 0.04F}, Opening{narrow, 30, 0.08F},
                                    Opening{narrow, 20, 0.05F}};

/// Whether there were few enough tuples to search.
bool open_bidding(const Market& market, Bidding& bidding, double pace, Job& job) {
  constexpr float inertia = 0.08F;
  const double most_work =
      search_work_per_lot * static_cast<double>(market.lots.size()) * std::max(pace, 1.0);
  std::vector<Opening> openings(quick_openings.begin(), quick_openings.end());
  if (pace > 0.5) openings.assign(thorough_openings.begin(), thorough_openings.end());
  // With time to spare, prices get longer to spread between distant rows.
  const auto repeats = static_cast<std::size_t>(std::log2(std::max(pace, 1.0)));
  openings.insert(openings.end(), repeats, {broad, 50, 0.03F});
  for (std::size_t index = 0; index < openings.size(); ++index) {
    const Opening& opening = openings[index];
    const std::optional<Tuples> tuples = find_tuples(market, opening.breadth, most_work, job);
    if (!tuples) return index >= quick_openings.size();
    bidding.admit(*tuples, job);
    for (int round = 0; round < opening.rounds && !job.out_of_time(); ++round) {
      job.check_all_but_time();
      bidding.run_round({opening.step, inertia}, job);
    }
  }
  return true;
}

/// Slow rounds with growing inertia, until the rounds or the work are spent.
void close_bidding(const Market& market, Bidding& bidding, double pace, Job& job) {
  constexpr double rounds_between_anchorings = 16;
  // Spread over all the rounds, so that a slower auction also stiffens more slowly.
  constexpr double stiffening = 80;
  const double rounds = closing_rounds * pace;
  const double most_work = closing_work_per_lot * pace * static_cast<double>(market.lots.size());
  const std::size_t work_before = bidding.work();
  bidding.anchor_prices(1, 0);
  Terms terms;
  double done = 0;
  for (double round = 1; done < 1 && bidding.disputes() > 0 && !job.out_of_time(); ++round) {
    job.check_all_but_time();
    const double spent = static_cast<double>(bidding.work() - work_before) / most_work;
    const double before = std::exchange(done, std::min(std::max(round / rounds, spent), 1.0));
    job.advance(done);
    terms = {.step = 0.015F,
             .inertia = static_cast<float>(std::lerp(0.06, 0.13, done * done * done)),
             .stiffening = static_cast<float>(stiffening * (done - before))};
    bidding.run_round(terms, job);
    if (std::fmod(round, rounds_between_anchorings) == 0) {
      bidding.anchor_prices(static_cast<float>(4.5 / (round + 40)), 0.03F);
    }
  }
  // Tuples give up what is oversold, and take what is unsold at a growing discount.
  constexpr int last_rounds = 4;
  for (int round = 0; round < last_rounds; ++round) {
    terms.inertia *= 1.5F;
    bidding.run_round({.inertia = terms.inertia, .may_oversell = false}, job);
  }
}

}  // namespace

std::optional<Groups> auction(const Units& units, const Groups& start, double pace, Job& job) {
  if (pace < least_pace || units.columns() > most_columns) return std::nullopt;
  Market market = open_market(units, start, job);
  const bool countable = std::ranges::all_of(market.block, [](Member member) {
    return member.copies <= std::numeric_limits<std::int32_t>::max();
  });
  if (!countable) return std::nullopt;
  Bidding bidding(market);
  if (!open_bidding(market, bidding, pace, job)) return std::nullopt;
  close_bidding(market, bidding, pace, job);
  Groups groups = settle(units, bidding.groups(), bidding.unsold(), job);
  if (groups.empty()) return std::nullopt;
  return groups;
}

}  // namespace roughcut::local
