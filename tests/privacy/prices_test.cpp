#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <limits>

#include "puzzle.hpp"
#include "roughcut/privacy/local/greedy.hpp"
#include "roughcut/privacy/local/prices/candidate_search.hpp"
#include "roughcut/privacy/local/prices/chooser.hpp"

namespace roughcut::local {
namespace {

constexpr double no_group = std::numeric_limits<double>::infinity();

/// The least of `reduced_cost(set)` over the sets of `count` things, a bit for each.
template <typename ReducedCost>
double least_of_all_sets(std::size_t count, const ReducedCost& reduced_cost) {
  double least = no_group;
  for (unsigned set = 1; set < 1U << count; ++set) least = std::min(least, reduced_cost(set));
  return least;
}

TEST(Chooser, TakesTheCheapestOfAllGroups) {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    SCOPED_TRACE(trial);
    const SizeRule rule{.k = 2 + trial % 3, .bound = {1, 2 + trial % 2}};
    std::vector<Option> options(1 + random.below(10));
    for (Option& option : options) {
      option = {static_cast<float>(2 * random.share() - 1), 1, nobody, 0, random.below(4) == 0};
    }
    const double least = least_of_all_sets(options.size(), [&](unsigned set) {
      double reduced = 0;
      Count marked = 0;
      for (std::size_t at = 0; at < options.size(); ++at) {
        if ((set >> at & 1) == 0) continue;
        reduced += options[at].reduced;
        marked += options[at].marked;
      }
      return std::popcount(set) >= rule.size_for(marked) ? reduced : no_group;
    });
    const float chosen = Chooser(rule).choose(options);
    // Only a group that pays is ever opened.
    EXPECT_NEAR(std::min(chosen, 0.0F), std::min(least, 0.0), 1e-4);
    EXPECT_TRUE(std::ranges::is_sorted(options, {}, &Option::reduced));
  }
}

double least_reduced_cost(const PricingProblem& pricing) {
  return least_of_all_sets(pricing.demands.size(), [&](unsigned set) {
    Group group;
    double paid = 0;
    for (std::size_t at = 0; at < pricing.demands.size(); ++at) {
      if ((set >> at & 1) == 0) continue;
      group.push_back({pricing.unit_of[at], 1});
      paid += pricing.demands[at].price;
    }
    if (std::ssize(group) < pricing.rule.k) return no_group;
    return pricing.units.cost(group) / pricing.typical_cost - paid;
  });
}

double least_reduced_cost(const PricingProblem& pricing, const Candidates& candidates) {
  double least = no_group;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    std::vector<Option> options;
    for (const Candidates::Entry& entry : candidates[index]) {
      options.push_back({entry.cost - pricing.demands[entry.demand].price, 1});
    }
    least = std::min<double>(least, Chooser(pricing.rule).choose(options));
  }
  return least;
}

TEST(CandidateSearch, FindsTheGroupThatPaysMostUnlessItIsNarrowed) {
  Job job({.threads = 1});
  std::atomic<bool> hurried = false;
  int compared = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Puzzle puzzle(seed, 9, 2 + seed % 2, {});
    puzzle.add_random_columns(4);
    const Source source(puzzle.problem(), job);
    std::vector<RowSet> each_row(puzzle.rows());
    for (Row row = 0; row < puzzle.rows(); ++row) each_row[row] = {{.row = row}};
    const Units units(source, {.size = source.requirements().k}, each_row, {}, 0);
    const Groups start = greedy_groups(units, units.members(), job);
    if (units.cost(start) == 0) continue;
    PricingProblem pricing(units, start);
    for (Demand& demand : pricing.demands)
      demand.price = static_cast<float>(2 * puzzle.random.share());
    const auto found_within = [&](const Breadth& breadth) {
      return least_reduced_cost(pricing, CandidateSearch(pricing)
                                             .run(breadth, 1e9, Deadline(job, hurried), job)
                                             .value()
                                             .candidates);
    };
    const double least = least_reduced_cost(pricing);
    EXPECT_NEAR(found_within({100, 100, 4, 0}), least, 1e-4);
    EXPECT_NEAR(found_within({100, 100, 4, 1}), least, 1e-4);
    EXPECT_GE(found_within({0.3F, 1, 4, 1}), least - 1e-4);
    ++compared;
  }
  EXPECT_GT(compared, 50);
}

}  // namespace
}  // namespace roughcut::local
