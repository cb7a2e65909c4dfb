#include "roughcut/privacy/local/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "roughcut/privacy/local/anneal.hpp"
#include "roughcut/privacy/local/auction.hpp"
#include "roughcut/privacy/local/carve.hpp"
#include "roughcut/privacy/local/random.hpp"
#include "roughcut/privacy/local/regions.hpp"

namespace roughcut::local {
namespace {

// Sizes in units. A market is sold at one auction, and a region fits in a core's cache.
constexpr std::size_t market_size = 120'000;
constexpr std::size_t carving_size = 512;

// The work for each unit is the same between these sizes of table, more below and less above.
constexpr double small_table = 10'000;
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
  // A block holds several groups, however large they must be.
  const auto group_size = static_cast<std::size_t>(
      std::min<Count>(units.limits().k, static_cast<Count>(market.size())));
  const Groups blocks =
      split_into_blocks(units, std::move(market), std::max(carving_size, 4 * group_size), job);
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
                            sweeps, scrambled(round) + index};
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
  const double pace = std::min(effort, most_effort) *
                      std::min(std::sqrt(std::clamp(size, small_table, large_table) / size), 4.0);
  bool sold = effort > 0 && 1 != 0;
  Priced all;
  for (Priced& market : markets) {
    if (sold && market.cost > 0) {
      std::optional<Groups> groups = auction(units, market.groups, pace, job);
      sold = groups.has_value();
      if (Priced bid = priced(units, std::move(groups).value_or(Groups{}));
          sold && bid.cost < market.cost) {
        market = std::move(bid);
      }
    }
    all.add(std::move(market));
  }

  if (effort > 0) {
    const Schedule polish{0.05, 1, 40, 2048};
    const Schedule melt{0.5, 4, 150, 4096};
    all = cool(units, std::move(all), sold ? polish : melt, pace, job);
  }
  return {std::move(all.groups), start_cost - all.cost};
}

}  // namespace roughcut::local
