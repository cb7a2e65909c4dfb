#include "roughcut/search/search.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "reference/condition_sets.hpp"
#include "roughcut/job/errors.hpp"

namespace roughcut {
namespace {

using reference::ItemRule;

struct Shape {
  std::size_t rows;
  Item items;
  double density;
  bool taxonomy = false;
  Count heaviest = 1;
};

ItemRows random_rows(std::mt19937& random, const Shape& shape) {
  ItemRows rows{.conclusions = static_cast<Code>(1 + random() % 3)};
  for (Item item = 0; item < shape.items; ++item) {
    const bool has_parent = shape.taxonomy && item > 0 && random() % 3 > 0;
    rows.parents.push_back(has_parent ? random() % item : no_item);
  }
  std::bernoulli_distribution present(shape.density);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    // Decisions follow the first items, mostly, so that there are confident rules to find.
    Code decision = random() % 8 == 0 ? 1 : 0;
    for (Item item = 0; item < shape.items; ++item) {
      if (!present(random)) continue;
      rows.items.push_back(item);
      decision += item < 4 ? item : 0;
    }
    rows.end_row(std::uniform_int_distribution<Count>(1, shape.heaviest)(random),
                 decision % (rows.conclusions + 1));
  }
  return rows;
}

Query random_query(std::mt19937& random, Goal goal, Count heaviest) {
  const std::vector<Fraction> confidences{{0, 1}, {1, 2}, {2, 3}, {4, 5}, {1, 1}};
  Query query{.goal = goal, .min_confidence = confidences[random() % confidences.size()]};
  query.strictly_above = random() % 5 == 0;
  if (random() % 3 == 0) query.max_length = random() % 4;
  if (goal == Goal::rare) {
    query.rare_below = heaviest * static_cast<Count>(1 + random() % 5);
  } else {
    query.min_count = 1 + heaviest * static_cast<Count>(random() % 3);
  }
  return query;
}

std::vector<ItemRule> listed(const RuleList& rules) {
  std::vector<ItemRule> list;
  for (std::size_t at = 0; at < rules.size(); ++at) {
    const RuleView rule = rules[at];
    list.emplace_back(rule.conclusion, std::vector(rule.items.begin(), rule.items.end()),
                      rule.count, rule.covered);
  }
  return list;
}

RuleList search_all(const ItemRows& rows, const Query& query, Count threads) {
  Job job({.threads = threads});
  RuleList rules;
  search(rows, query, job, [&](const RuleList& batch) {
    for (std::size_t at = 0; at < batch.size(); ++at) rules.push_back(batch[at]);
    return true;
  });
  return rules;
}

std::vector<ItemRule> sorted(std::vector<ItemRule> rules) {
  std::ranges::sort(rules);
  return rules;
}

constexpr std::array goals{Goal::all, Goal::minimal, Goal::defaults, Goal::rare};

void expect_enumerated_rules(const ItemRows& rows, const Query& query) {
  const auto expected = reference::rules_by_enumeration(rows, query);
  ASSERT_EQ(sorted(listed(search_all(rows, query, 1))),
            std::vector(expected.begin(), expected.end()));
}

TEST(Search, FindsWhatEnumerationFinds) {
  for (unsigned seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::array<Count, 4> weights{1, 2, 50, Count{1} << 40};
    const Shape shape{1 + random() % 30, static_cast<Item>(1 + random() % 8),
                      0.2 + 0.15 * static_cast<double>(random() % 5), random() % 2 == 0,
                      weights[random() % 4]};
    expect_enumerated_rules(random_rows(random, shape),
                            random_query(random, goals[seed % 4], shape.heaviest));
  }
}

// Enough rows and candidates for the bitmaps to be packed, with and without weights.
TEST(Search, PacksRowsTheSameWayOnEveryInstructionSet) {
  std::mt19937 random(1);
  for (const Count heaviest : {1, 9}) {
    const ItemRows rows = random_rows(random, {1200, 18, 0.15, false, heaviest});
    const Query query{.goal = Goal::all, .max_length = 3};
    const Query certain{.goal = Goal::minimal, .min_confidence = {1, 1}};
    expect_enumerated_rules(rows, query);
    const auto expected = listed(search_all(rows, query, 1));
    const auto expected_certain = listed(search_all(rows, certain, 1));
    for (auto targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
      hwy::SetSupportedTargetsForTest(targets);
      EXPECT_EQ(listed(search_all(rows, query, 1)), expected);
      EXPECT_EQ(listed(search_all(rows, certain, 1)), expected_certain);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

// Many rows with an item of their own and no decision make the index too large to give the other
// items bitmaps. They are in no rule, and each is one more negative for the empty set alone.
TEST(Search, FindsTheSameRulesOnListsAsOnBitmaps) {
  for (unsigned seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const bool wide = seed % 2 == 0;
    const Shape shape{wide ? 900U : 400U, wide ? 400U : 12U, wide ? 0.01 : 0.3, seed % 4 == 1,
                      seed % 5 == 0 ? 9 : 1};
    ItemRows dense = random_rows(random, shape);
    ItemRows sparse = dense;
    Query query = random_query(random, goals[seed / 2 % 3], 1);
    const Count filler_weight = query.min_count;
    constexpr Count fillers = 9000;
    dense.end_row(fillers * filler_weight, dense.conclusions);
    for (Count filler = 0; filler < fillers; ++filler) {
      sparse.items.push_back(sparse.parents.size());
      sparse.parents.push_back(no_item);
      sparse.end_row(filler_weight, sparse.conclusions);
    }
    ASSERT_EQ(sorted(listed(search_all(sparse, query, 2))),
              sorted(listed(search_all(dense, query, 1))));
  }
}

TEST(Search, GivesTheSameOrderOnAnyNumberOfThreads) {
  std::mt19937 random(2);
  const ItemRows rows = random_rows(random, {1500, 20, 0.4, true});
  for (const Goal goal : goals) {
    const Query query{.goal = goal,
                      .min_count = goal == Goal::rare ? 1 : 3,
                      .min_confidence = {3, 5},
                      .rare_below = 9};
    const auto alone = listed(search_all(rows, query, 1));
    ASSERT_GT(alone.size(), 100);
    EXPECT_EQ(listed(search_all(rows, query, 5)), alone);
    Job job({.threads = 3});
    EXPECT_EQ(count_rules(rows, query, job).rules, alone.size());
  }
}

TEST(Search, TopRulesAreTheBestOfAllRules) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const ItemRows rows = random_rows(random, {200, 12, 0.4, seed % 2 == 0});
    const Query query = random_query(random, goals[seed % 3], 1);
    const std::size_t most = 1 + random() % 40;
    auto expected = listed(search_all(rows, query, 1));
    std::ranges::sort(expected, {}, [](const ItemRule& rule) {
      const auto& [conclusion, items, count, covered] = rule;
      return std::tuple(-count, covered, items.size(), items, conclusion);
    });
    expected.resize(std::min(most, expected.size()));
    Job job({.threads = 3});
    ASSERT_EQ(listed(search_top(rows, query, most, job)), expected);
  }
}

TEST(Search, OutOfBudgetTheTopRulesAreAllThoseDownToACount) {
  std::mt19937 random(4);
  const ItemRows rows = random_rows(random, {2000, 20, 0.4});
  Query query{.goal = Goal::defaults, .min_confidence = {1, 2}};
  Job job({.threads = 3});
  TopBudget budget{.work = 2'000'000};
  const RuleList top = search_top(rows, query, 1'000'000, job, {}, {}, &budget);
  ASSERT_TRUE(budget.reached_count);
  ASSERT_FALSE(top.empty());
  query.min_count = *budget.reached_count;
  EXPECT_EQ(sorted(listed(top)), sorted(listed(search_all(rows, query, 1))));
}

TEST(Search, ABudgetStopsARoundOfCountlessTies) {
  std::mt19937 random(3);
  const ItemRows rows = random_rows(random, {50, 60, 1.0});
  Job job({.threads = 3});
  TopBudget budget{.work = 2'000'000};
  const RuleList top = search_top(rows, {.goal = Goal::all}, 100, job, {}, {}, &budget);
  ASSERT_TRUE(budget.reached_count);
  const Query reached{.goal = Goal::all, .min_count = *budget.reached_count};
  EXPECT_EQ(sorted(listed(top)), sorted(listed(search_all(rows, reached, 1))));
}

TEST(Search, ABudgetSettlesAtOneCountWhateverTheThreads) {
  std::mt19937 random(5);
  const ItemRows rows = random_rows(random, {500, 40, 0.6});
  for (std::size_t work = 100'000; work < 20'000'000; work += work / 2) {
    const auto settle = [&](Goal goal, Count threads) {
      Job job({.threads = threads});
      TopBudget budget{.work = work};
      const Query query{.goal = goal, .min_confidence = {9, 10}};
      const auto rules = listed(search_top(rows, query, 100, job, {}, {}, &budget));
      return std::pair(rules, budget.reached_count);
    };
    for (const Goal goal : {Goal::minimal, Goal::defaults, Goal::all}) {
      ASSERT_EQ(settle(goal, 1), settle(goal, 4)) << work;
    }
  }
}

// There are 2^60 rules here, so each of these ends only if it is stopped.
TEST(Search, StopsWhenTheSinkOrTheJobSaysSo) {
  std::mt19937 random(3);
  const ItemRows rows = random_rows(random, {50, 60, 1.0});
  const Query query{.goal = Goal::all};
  Job job({.threads = 3});
  int batches = 0;
  search(rows, query, job, [&](const RuleList&) { return ++batches < 3; });
  EXPECT_EQ(batches, 3);

  const auto cancel = [&](const RuleList&) {
    job.cancel();
    return true;
  };
  EXPECT_THROW(search(rows, query, job, cancel), Cancelled);

  Job timed({.threads = 3, .time_limit = 0.02});
  EXPECT_THROW(count_rules(rows, query, timed), LimitError);
}

}  // namespace
}  // namespace roughcut
