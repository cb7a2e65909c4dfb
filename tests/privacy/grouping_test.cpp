#include "roughcut/privacy/local/grouping.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "puzzle.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/local/borders.hpp"
#include "roughcut/privacy/local/draws.hpp"

namespace roughcut {
namespace {

double least_cost_of_all_partitions(const Puzzle& puzzle) {
  const unsigned sets = 1U << puzzle.rows();
  std::vector<double> least(sets, std::numeric_limits<double>::infinity());
  for (unsigned set = 1; set < sets; ++set) {
    Puzzle::Shares group = puzzle.all_rows();
    std::erase_if(group, [&](auto share) { return (set >> share.row & 1) == 0; });
    if (puzzle.safe(group)) least[set] = puzzle.cost(group);
    for (unsigned part = (set - 1) & set; part != 0; part = (part - 1) & set) {
      least[set] = std::min(least[set], least[part] + least[set - part]);
    }
  }
  return least.back();
}

TEST(Grouping, ComesCloseToTheBestOfAllPartitions) {
  Job job({.threads = 1});
  constexpr int puzzles = 120;
  int optimal = 0;
  double found = 0;
  double least = 0;
  for (unsigned seed = 0; seed < puzzles; ++seed) {
    SCOPED_TRACE(seed);
    Puzzle puzzle(seed, 6 + seed % 3, 2 + seed % 2, {});
    puzzle.add_random_columns(3);
    const double best = least_cost_of_all_partitions(puzzle);
    const Grouping grouping = group_rows(puzzle.problem(), job);
    puzzle.expect_valid(grouping);
    EXPECT_GE(grouping.cost, best - 1e-9);
    optimal += grouping.cost <= best + 1e-6;
    found += grouping.cost;
    least += best;
  }
  EXPECT_GE(optimal, puzzles * 0.95);
  EXPECT_LE(found, least * 1.005);
}

TEST(Grouping, IsSafeWithAnySecretsPeopleWidthWeightAndEffort) {
  Job job({.threads = 1});
  int feasible = 0;
  for (unsigned seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<Fraction> all_bounds{{1 + seed % 4, 7}, {1, 10}, {1, 2}};
    const std::vector bounds(all_bounds.begin(), all_bounds.begin() + 1 + seed / 4 % 3);
    Puzzle puzzle(seed, 20 + seed % 130, seed % 7 == 0 ? 16 : 1 + seed % 5, bounds);
    const Count most_weight = std::array<Count, 5>{1, 1, 1, 30, Count{1} << 36}[seed % 5];
    for (Count& weight : puzzle.weights) {
      weight += static_cast<Count>(puzzle.random.bits() % static_cast<std::uint64_t>(most_weight));
    }
    puzzle.add_random_columns(std::array{0, 1, 2, 4, 4, 70}[seed / 3 % 6]);
    for (Row row = 0; seed % 3 == 0 && row < puzzle.rows(); ++row) {
      puzzle.persons.push_back(puzzle.below(puzzle.rows() / (1 + seed % 4)));
    }
    for (Mark mark = 0; mark < bounds.size(); ++mark) {
      // Some secrets are dense in a corner of the table.
      puzzle.plant(mark, [&](Row row) {
        const bool dense = seed % 2 == 0 && !puzzle.codes.empty() && puzzle.codes[0][row] == 0;
        return bounds[mark].value() * (dense ? 1.6 : 0.25);
      });
    }
    GroupingProblem& problem = puzzle.problem();
    problem.effort = seed % 11 == 0 ? 0 : 0.2;
    if (seed % 13 == 0 && !problem.columns.empty()) problem.columns[0].holds_secrets = true;
    if (puzzle.safe(puzzle.all_rows())) {
      puzzle.expect_valid(group_rows(problem, job));
      ++feasible;
    } else {
      EXPECT_THROW(group_rows(problem, job), UnsafeError);
    }
  }
  EXPECT_GT(feasible, 140);
}

TEST(Grouping, IsTheSameAtAnyThreadsAndSafeAtTheTimeLimit) {
  Puzzle puzzle(1, 4000, 4, {{1, 4}});
  puzzle.add_random_columns(6);
  puzzle.plant(0, [](Row) { return 0.05; });
  GroupingProblem& problem = puzzle.problem();
  problem.effort = 0.1;
  Job one({.threads = 1});
  Job three({.threads = 3, .time_limit = 1e6});
  const Grouping grouping = group_rows(problem, one);
  puzzle.expect_valid(grouping);
  EXPECT_LE(grouping.cost_of_k.value(), grouping.cost);
  const Grouping again = group_rows(problem, three);
  EXPECT_EQ(again.nodes, grouping.nodes);
  EXPECT_FALSE(again.hurried);

  problem.effort = 1000;
  for (const double seconds : {0.0, 0.1}) {
    Job job({.time_limit = seconds});
    const Grouping hurried = group_rows(problem, job);
    puzzle.expect_valid(hurried);
    EXPECT_TRUE(hurried.hurried);
    EXPECT_LT(hurried.cost, 4 * grouping.cost);
  }
}

TEST(Grouping, EstimatesWhatKAloneWouldCost) {
  Job job;
  // With the looser bound clusters have k rows, and stand as they are.
  for (const Fraction bound : {Fraction{1, 2}, Fraction{1, 12}}) {
    Puzzle puzzle(3, 3000, 4, {bound});
    puzzle.add_random_columns(6);
    puzzle.plant(0, [](Row) { return 0.03; });
    GroupingProblem& problem = puzzle.problem();
    problem.effort = 0.25;
    const Grouping grouping = group_rows(problem, job);
    puzzle.expect_valid(grouping);
    problem.requirements = problem.requirements.only_k();
    const double cost_of_k = group_rows(problem, job).cost;
    EXPECT_NEAR(grouping.cost_of_k.value(), cost_of_k, 0.1 * cost_of_k);
    EXPECT_GT(grouping.cost, 0.98 * cost_of_k);
    if (bound == Fraction{1, 2}) {
      EXPECT_LT(grouping.cost, 1.03 * cost_of_k);
    }
  }
}

TEST(Grouping, JudgesAShareByTheRateOfItsWholeTable) {
  Job job;
  Puzzle puzzle(4, 1500, 4, {{1, 2}});
  puzzle.add_random_columns(5);
  puzzle.plant(0, [](Row) { return 0.42; });
  GroupingProblem& problem = puzzle.problem();
  problem.effort = 0.25;
  const Grouping alone = group_rows(problem, job);
  EXPECT_EQ(alone.rows_in_view, 0);
  problem.whole_table = GroupCounts{{100'000, {{0, 5000}}}};
  const Grouping share = group_rows(problem, job);
  puzzle.expect_valid(share);
  EXPECT_GT(share.rows_in_view, 0);
  EXPECT_LT(share.cost, alone.cost);
}

TEST(Grouping, DoesNotDependOnTheOrderOfTheRows) {
  Job job({.threads = 1});
  // The last is halved into parts.
  for (const auto [rows, people] : {std::array{300, 0}, {300, 120}, {61'000, 40'000}}) {
    Puzzle puzzle(2, rows, 3, {{1, 3}});
    puzzle.add_random_columns(3);
    for (int row = 0; people > 0 && row < rows; ++row)
      puzzle.persons.push_back(puzzle.below(people));
    puzzle.plant(0, [&](Row) { return rows > 1000 ? 0.001 : 0.07; });
    puzzle.problem().effort = rows > 1000 ? 0 : 0.2;
    const Puzzle::Release release = puzzle.release(group_rows(puzzle.problem(), job));
    for (std::vector<Code>& codes : puzzle.codes) std::ranges::reverse(codes);
    std::ranges::reverse(puzzle.outcomes);
    std::ranges::reverse(puzzle.persons);
    EXPECT_TRUE(puzzle.release(group_rows(puzzle.problem(), job)) == release)
        << rows << ' ' << people;
  }
}

TEST(Borders, AreWorthWhatRandomPairsSave) {
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Bin> bins(2 + random.below(6));
    for (Bin& bin : bins)
      bin = {4.0 + static_cast<double>(random.below(2)),
             1.0 + static_cast<double>(random.below(4))};
    const auto paid = [&](std::size_t begin, std::size_t end) {
      double sum = 0;
      double weight = 0;
      for (std::size_t first = begin; first < end; ++first) {
        weight += bins[first].weight;
        double gap = 0;
        for (std::size_t second = first + 1; second < end; ++second) {
          gap = std::max(gap, bins[second].gap);
          sum += 2 * bins[first].weight * bins[second].weight * gap;
        }
      }
      return sum / (weight - 1);
    };
    const std::vector<double> worths = border_worths(bins);
    for (std::size_t at = 1; at < bins.size(); ++at) {
      EXPECT_NEAR(worths[at],
                  std::max(paid(0, bins.size()) - paid(0, at) - paid(at, bins.size()), 0.0), 1e-9);
    }
  }
}

TEST(Draws, GiveEachCopyTheSameChance) {
  const local::RowSet rows{{0, 0, 1}, {1, 0, 3}, {2, 0, 6}};
  constexpr int deals = 4000;
  std::array<double, 3> in_small_hand{};
  for (unsigned seed = 0; seed < deals; ++seed) {
    const auto dealt = local::deal_at_random(rows, std::array<Count, 2>{2, 8}, Random(seed));
    for (const RowShare& share : dealt[0])
      in_small_hand.at(share.row) += static_cast<double>(share.weight);
  }
  for (const RowShare& share : rows) {
    EXPECT_NEAR(in_small_hand.at(share.row) / deals, 0.2 * static_cast<double>(share.weight), 0.03);
  }
}

}  // namespace
}  // namespace roughcut
