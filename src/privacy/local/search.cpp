#include "roughcut/privacy/local/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/anneal.hpp"
#include "roughcut/privacy/local/auction/auction.hpp"
#include "roughcut/privacy/local/carve.hpp"
#include "roughcut/privacy/local/peel.hpp"
#include "roughcut/privacy/local/regions.hpp"

namespace roughcut::local {
namespace {

// Sizes in units. A market is sold at one auction, and a region fits in a core's cache.
constexpr std::size_t market_size = 120'000;
constexpr std::size_t carving_size = 512;

// Above this size, the work for each unit falls.
constexpr double large_table = 100'000;
constexpr double most_effort = 1e6;

struct Priced {
  Groups groups;
  double cost = 0;

  void add(Priced other) {
    std::ranges::move(other.groups, std::back_inserter(groups));
    cost += other.cost;
  }
};

Priced priced(const Units& units, Groups groups) {
  double cost = 0;
  for (const Group& group : groups) cost += units.cost(group);
  return {std::move(groups), cost};
}

/// Puts together the groups that `regroup(index)` makes for each index.
template <typename Regroup>
Priced in_parallel(const Units& units, std::size_t count, Job& job, const Regroup& regroup) {
  std::vector<Priced> parts(count);
  job.parallel_for(
      count, [&](std::size_t index, std::size_t) { parts[index] = priced(units, regroup(index)); });
  Priced all;
  for (Priced& part : parts) all.add(std::move(part));
  return all;
}

Priced start(const Units& units, Group market, Job& job) {
  // Growing a group one piece at a time is short-sighted when it must be large. Then a block is
  // first split for as long as both sides are safe.
  constexpr Count large_k = 16;
  constexpr std::size_t groups_in_a_block = 32;
  const Count k = units.limits().k;
  const std::size_t most =
      std::max(carving_size, groups_in_a_block * std::min<std::size_t>(k, market.size()));
  Groups blocks = split_into_blocks(units, std::move(market), most, job);
  if (k >= large_k) {
    blocks = in_parallel(units, blocks.size(), job, [&](std::size_t index) {
               return peel(units, std::move(blocks[index]), job);
             }).groups;
  }
  return in_parallel(units, blocks.size(), job, [&](std::size_t index) {
    return carve(units, blocks[index], 2 * carving_size, job);
  });
}

/// Rounds of annealing, each in other regions and cooler than the last.
struct Schedule {
  double heat;  ///< The first temperature, as a share of what a unit loses in a column.
  double rounds;
  double sweeps;
  double region_size;
};

/// A change costs in proportion to the lanes, so a wide table gets fewer changes in smaller
/// regions.
Schedule full_schedule(const Units& units) {
  constexpr double ordinary_lanes = 64;
  const double thrift =
      std::sqrt(std::min(ordinary_lanes / static_cast<double>(units.typical_levels() + 1), 1.0));
  // A few dozen groups have far fewer ways to combine, and settle sooner.
  constexpr double small_table = 400;
  const double ease = std::clamp(units.size() / small_table, 0.25, 1.0);
  return {.heat = 0.3,
          .rounds = (2 + 4 * thrift) * ease,
          .sweeps = 150 * thrift,
          .region_size = std::max(3000 * thrift, 200.0)};
}

/// What a unit loses in a column in which it loses anything, on average.
double typical_loss(const Units& units, const Groups& groups) {
  constexpr std::size_t sample = 2000;
  double loss = 0;
  double cells = 0;
  for (std::size_t at = 0; at < groups.size(); at += groups.size() / sample + 1) {
    const std::vector<Node> nodes = units.common_nodes(groups[at]);
    const Unit unit = groups[at][0].unit;
    for (std::size_t column = 0; column < nodes.size(); ++column) {
      const double rise =
          units.height(column, nodes[column]) - units.height(column, units.node(unit, column));
      loss += rise * units.mass(unit, column);
      cells += rise > 0 ? 1 : 0;
    }
  }
  return loss / std::max(cells, 1.0);
}

Priced cool(const Units& units, Priced now, const Schedule& schedule, double pace, Job& job) {
  if (pace == 0 || now.cost == 0) return now;
  const double rounds = std::ceil(schedule.rounds * std::sqrt(pace));
  const auto sweeps =
      static_cast<std::size_t>(std::ceil(schedule.sweeps * schedule.rounds * pace / rounds));
  const double hottest = schedule.heat * typical_loss(units, now.groups);
  Priced best = now;
  for (std::uint64_t round = 0; best.cost > 0 && !job.out_of_time(); ++round) {
    const auto done = static_cast<double>(round);
    if (done >= rounds) break;
    job.advance(done / rounds);
    std::vector<Groups> regions = deal_into_regions(
        units, std::move(now.groups), static_cast<std::size_t>(schedule.region_size), round, job);
    now = in_parallel(units, regions.size(), job, [&](std::size_t index) {
      const Cooling cooling{hottest * (1 - done / rounds), hottest * (1 - (done + 1) / rounds),
                            sweeps, scramble(round, 0) + index};
      return anneal(units, std::move(regions[index]), cooling, job);
    });
    if (now.cost < best.cost) best = now;
  }
  return best;
}

}  // namespace

Found search_groups(const Units& units, double effort, Job& job) {
  std::vector<Priced> markets;
  double start_cost = 0;
  for (Group& market : split_into_blocks(units, units.everyone(), market_size, job)) {
    markets.push_back(start(units, std::move(market), job));
    start_cost += markets.back().cost;
  }

  const double size = units.size();
  const double pace = std::min(effort, most_effort) * std::sqrt(std::min(large_table / size, 1.0));
  Priced sold;
  Priced unsold;
  for (Priced& market : markets) {
    // If one market is too wide for an auction, the others are too.
    std::optional<Groups> groups;
    if (unsold.cost == 0 && market.cost > 0) groups = auction(units, market.groups, pace, job);
    Priced bid = priced(units, std::move(groups).value_or(Groups{}));
    if (!bid.groups.empty() && bid.cost <= market.cost) {
      sold.add(std::move(bid));
    } else {
      unsold.add(std::move(market));
    }
  }

  const Schedule polish{.heat = 0.05, .rounds = 1, .sweeps = 30, .region_size = 1024};
  Priced all = cool(units, std::move(sold), polish, pace, job);
  all.add(cool(units, std::move(unsold), full_schedule(units), pace, job));
  return {std::move(all.groups), start_cost - all.cost};
}

}  // namespace roughcut::local
