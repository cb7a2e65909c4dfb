#include "roughcut/privacy/local/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/privacy/local/anneal.hpp"
#include "roughcut/privacy/local/carve.hpp"
#include "roughcut/privacy/local/random.hpp"
#include "roughcut/privacy/local/regions.hpp"

namespace roughcut::local {
namespace {

struct Priced {
  Groups groups;
  double cost = 0;
};

/// Runs `regroup(index)` for each index, and puts the results together.
template <typename Regroup>
Priced in_parallel(const Units& units, std::size_t count, Job& job, const Regroup& regroup) {
  std::vector<Priced> parts(count);
  job.parallel_for(count, [&](std::size_t index, std::size_t) {
    Priced& part = parts[index];
    part.groups = regroup(index);
    for (const Group& group : part.groups) part.cost += units.cost(group);
  });
  Priced all;
  for (Priced& part : parts) {
    std::ranges::move(part.groups, std::back_inserter(all.groups));
    all.cost += part.cost;
  }
  return all;
}

}  // namespace

Groups search_groups(const Units& units, Groups rival, double effort, Job& job) {
  const std::size_t window = effort == 0 ? 256 : 1024;
  const Groups blocks = split_into_blocks(units, units.everyone(),
                                          std::max<std::size_t>(window, 8 * units.limits().k), job);
  Priced now = in_parallel(units, blocks.size(), job, [&](std::size_t index) {
    return carve(units, blocks[index], 2 * window, job);
  });
  Priced best = now;

  const auto rounds = static_cast<std::size_t>(std::ceil(4 * std::sqrt(effort)));
  const auto sweeps = static_cast<std::size_t>(100 * std::sqrt(effort));
  const double hottest = 0.3 * now.cost / static_cast<double>(units.tally(units.everyone()).people);
  for (std::size_t round = 0; round < rounds && !job.out_of_time(); ++round) {
    const auto temperature = [&](std::size_t at) {
      return hottest * (1 - static_cast<double>(at) / static_cast<double>(rounds));
    };
    std::vector<Groups> regions = deal_into_regions(units, std::move(now.groups), 2048, round, job);
    now = in_parallel(units, regions.size(), job, [&](std::size_t index) {
      return anneal(units, std::move(regions[index]),
                    {temperature(round), temperature(round + 1), sweeps, scrambled(round) + index},
                    job);
    });
    if (now.cost < best.cost) best = now;
  }
  if (!rival.empty()) {
    Priced other = in_parallel(units, 1, job, [&](std::size_t) { return std::move(rival); });
    if (other.cost < best.cost) best = std::move(other);
  }
  return std::move(best.groups);
}

}  // namespace roughcut::local
