#include "roughcut/privacy/local/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "roughcut/privacy/local/anneal.hpp"
#include "roughcut/privacy/local/greedy.hpp"
#include "roughcut/privacy/local/prices/relaxation.hpp"

namespace roughcut::local {
namespace {

constexpr double least_effort_for_prices = 0.04;
constexpr double quick_effort = 0.05;
constexpr double starts_in_a_search = 40;  // In time, at full effort.
constexpr std::size_t most_columns_for_prices = 64;

Schedule polish(double effort) {
  return {.heat = 0.08,
          .rounds = std::max(std::sqrt(effort), 1.0),
          .sweeps = 36 * std::min(effort, std::sqrt(effort)),
          .region_size = 512 * std::clamp(effort, 0.25, 1.0)};
}

/// A change costs in proportion to the lanes, so a wide table gets fewer, in smaller regions.
Schedule main_search(const Units& units, double effort) {
  constexpr double ordinary_lanes = 64;
  const double thrift =
      std::sqrt(std::min(ordinary_lanes / static_cast<double>(units.typical_levels() + 1), 1.0));
  // A few dozen groups have far fewer ways to combine, and settle sooner.
  constexpr double small_table = 400;
  const double ease = std::clamp(units.size() / small_table, 0.25, 1.0);
  const double pace = std::sqrt(effort);
  // Near numbers lie on both sides of every border, so it pays to draw those more often.
  if (units.dimensions() > 0) {
    return {.heat = 0.2,
            .rounds = 10 * ease * pace,
            .sweeps = 40 * thrift * pace,
            .region_size = 1500 * thrift};
  }
  return {.heat = 0.3,
          .rounds = (2 + 2 * thrift) * ease * pace,
          .sweeps = 120 * thrift * pace,
          .region_size = std::max(900 * thrift * std::min(pace, 2.0), 200.0)};
}

}  // namespace

Groups Search::run(const Units& units, Group members, Groups standing, double effort,
                   const Deadline& deadline) {
  const Deadline from_now = deadline.share(1);
  Groups groups = greedy_groups(units, std::move(members), job_);
  // A quick search that ends loses much less than a full one that is cut short.
  while (effort > quick_effort &&
         !from_now.allows(starts_in_a_search * std::sqrt(std::min(effort, 1.0)))) {
    effort = std::max(std::min(effort, 1.0) / 2, quick_effort);
  }
  Schedule schedule = main_search(units, effort);
  const double start_cost = units.cost(groups);
  if (effort >= least_effort_for_prices && start_cost > 0 && !too_wide_for_prices_ &&
      units.dimensions() == 0 && units.columns() <= most_columns_for_prices) {
    std::optional<Groups> priced =
        regroup_by_prices(units, groups, effort, deadline.share(0.9), job_);
    too_wide_for_prices_ = !priced && !deadline.has_hurried();
    if (priced && units.cost(*priced) <= start_cost) {
      groups = std::move(*priced);
      // Where annealing is quick it is done in full, since a few groups are hard to price.
      constexpr std::size_t few_groups = 50;
      if (groups.size() > few_groups) schedule = polish(effort);
    }
  }
  std::ranges::move(standing, std::back_inserter(groups));
  groups = anneal(units, std::move(groups), schedule, deadline, job_);
  if (units.requirements().k == units.source().requirements().k) {
    start_cost_ += start_cost;
    end_cost_ += units.cost(groups);
  }
  return groups;
}

}  // namespace roughcut::local
