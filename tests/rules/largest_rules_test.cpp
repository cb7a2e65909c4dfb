#include "roughcut/rules/largest_rules.hpp"

#include <gtest/gtest.h>

#include <random>

#include "roughcut/rules/question.hpp"

namespace roughcut {
namespace {

// Flags that are mostly set and say nothing, so that long sets of them cover many rows.
Itemized noisy_flags(Job& job) {
  constexpr int columns = 24;
  std::mt19937 random(1);
  std::vector<std::string> names{"d"};
  for (int column = 0; column < columns; ++column) names.push_back("c" + std::to_string(column));
  std::vector<std::vector<std::string>> cells(400);
  for (auto& row : cells) {
    row.emplace_back(random() % 4 == 0 ? "rare" : "usual");
    for (int column = 0; column < columns; ++column)
      row.emplace_back(random() % 8 == 0 ? "off" : "on");
  }
  return itemize(prepare_question({make_sheet(names, cells)}, {.target = {"d"}}, job));
}

std::vector<Count> counts_of(const RuleList& rules) {
  std::vector<Count> counts(rules.size());
  for (std::size_t at = 0; at < rules.size(); ++at) counts[at] = rules[at].count;
  return counts;
}

TEST(LargestRules, AreExactUpToTheLengthOrCountThatTheBudgetReaches) {
  Job job;
  const Itemized data = noisy_flags(job);
  const Query query{.goal = Goal::minimal, .min_confidence = {4, 5}};
  int by_length = 0;
  int in_full = 0;
  for (std::size_t work = 100'000; work < 100'000'000'000; work *= 8) {
    SCOPED_TRACE(work);
    const LargestRules found =
        largest_rules(data, {.query = query, .most = 300, .budget = TopBudget{work}}, job);
    Query reached = query;
    reached.max_length = found.reached_length.value_or(query.max_length);
    reached.min_count = found.reached_count.value_or(query.min_count);
    EXPECT_EQ(counts_of(found.rules),
              counts_of(largest_rules(data, {.query = reached, .most = 300}, job).rules));
    by_length += found.reached_length ? 1 : 0;
    in_full += found.reached_length || found.reached_count ? 0 : 1;
  }
  EXPECT_GT(by_length, 0);
  EXPECT_GT(in_full, 0);
}

}  // namespace
}  // namespace roughcut
