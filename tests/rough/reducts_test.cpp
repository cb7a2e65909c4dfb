#include "roughcut/rough/reducts.hpp"

#include <gmock/gmock.h>

#include <ranges>

#include "examples.hpp"
#include "roughcut/rough/all_reducts.hpp"

namespace roughcut {
namespace {

using reference::Examples;
using reference::Mask;
using reference::Pattern;
using testing::ElementsAre;

Reducts reducts_of(const Examples& examples, ReductsOptions options = {}, Count threads = 2) {
  Job job({.threads = threads});
  options.question = about_d();
  return find_reducts(dataset_of(examples), options, job);
}

Dependency literal_dependency(const Examples& examples, Mask columns) {
  Dependency dependency;
  for (const auto& [values, decisions] : reference::classes_at(examples, columns)) {
    if (decisions.size() == 1) dependency.certain += decisions.begin()->second;
    dependency.majority += std::ranges::max(decisions | std::views::values);
  }
  return dependency;
}

TEST(Reducts, AreThoseOfTheLiteralMatrix) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t width = 1 + trial % 9;
    const Mask all = (1U << width) - 1;
    const Examples examples = random_examples(random, 1 + random() % 25, width, 30);
    const auto classes = reference::classes_at(examples, all);
    const std::set<Mask> expected = reference::reducts(reference::matrix(classes), all);
    const Reducts found = reducts_of(examples, {.tolerance = {1, 10}});
    ASSERT_EQ(masks_of(found.reducts), expected);
    ASSERT_EQ(found.count, std::ssize(expected));
    Mask core = all;
    for (const Mask reduct : expected) core &= reduct;
    EXPECT_EQ(mask_of(found.core), core);
    EXPECT_TRUE(expected.contains(mask_of(found.greedy)));
    EXPECT_EQ(reducts_of(examples, {.count = true, .max_length = 3}).count,
              std::ranges::count_if(expected, [](Mask set) { return std::popcount(set) <= 3; }));

    const Dependency whole = literal_dependency(examples, all);
    EXPECT_EQ(found.whole.certain, whole.certain);
    EXPECT_EQ(found.whole.majority, whole.majority);
    const Mask approximate = mask_of(found.approximate.columns);
    const Count enough = whole.majority - found.rows / 10;
    EXPECT_EQ(found.approximate.majority, literal_dependency(examples, approximate).majority);
    EXPECT_GE(found.approximate.majority, enough);
    for (const std::uint32_t column : found.approximate.columns) {
      EXPECT_LT(literal_dependency(examples, approximate ^ 1U << column).majority, enough);
    }
  }
}

// With millions of pairs, entries are learned as the search goes.
TEST(Reducts, OfALongTableAreThoseOfItsWholeMatrix) {
  std::mt19937 random(2);
  for (const unsigned noise : {0, 100}) {
    constexpr std::size_t width = 13;
    const Examples examples = random_examples(random, 1500, width, noise, 3 + noise / 30);
    // The literal matrix would take this unoptimized test too long.
    std::vector<char> seen(1U << width);
    for (std::size_t a = 0; a < examples.size(); ++a) {
      const int* first = examples[a].values.data();
      for (std::size_t b = 0; b < a; ++b) {
        if (examples[a].decision == examples[b].decision) continue;
        const int* second = examples[b].values.data();
        Mask entry = 0;
        for (std::size_t at = 0; at < width; ++at) entry |= Mask{first[at] != second[at]} << at;
        seen[entry] = 1;
      }
    }
    std::set<Mask> entries;
    for (Mask entry = 1; entry < seen.size(); ++entry) {
      if (seen[entry] != 0) entries.insert(entry);
    }

    Job job({.threads = 2});
    const Question question = prepare_question(dataset_of(examples), about_d(), job);
    const auto table = make_decision_table(question.table, question.target, question.columns, job);
    ASSERT_FALSE(Discernibility(table, {}, job).complete());
    EXPECT_EQ(masks_of(minimal_entries(table, job)), reference::minimal(entries));
    const Reducts found = reducts_of(examples, {.all = true});
    const std::set<Mask> expected = reference::reducts(entries, (1U << width) - 1);
    EXPECT_EQ(masks_of(found.reducts), expected);
    EXPECT_EQ(found.count, std::ssize(expected));
    EXPECT_EQ(reducts_of(examples, {.count = true, .max_length = 8}).count,
              std::ranges::count_if(expected, [](Mask set) { return std::popcount(set) <= 8; }));
  }
}

TEST(Reducts, ColumnsPastTheFirstWordCountToo) {
  std::mt19937 random(3);
  const Examples narrow = random_examples(random, 30, 8, 50, 2);
  Examples wide = narrow;
  for (reference::Example& row : wide) {
    Pattern spread(8 * 20);
    for (std::size_t column = 0; column < 8; ++column) spread[column * 20] = row.values[column];
    row.values = spread;
  }
  std::vector<Columns> expected = reducts_of(narrow).reducts;
  for (Columns& reduct : expected) {
    for (std::uint32_t& column : reduct) column *= 20;
  }
  EXPECT_EQ(reducts_of(wide).reducts, expected);
}

TEST(Reducts, ApproximationsBracketEachDecision) {
  const Reducts found =
      reducts_of({{{0}, 0, 5}, {{1}, 0, 2}, {{2}, 1, 0}, {{1}, 1, 1}, {{2}, 1, 4}}, {.rows = true});
  const Approximation& zero = found.approximations.at(0);
  const Approximation& one = found.approximations.at(1);
  EXPECT_THAT((std::vector{zero.lower, zero.rows, zero.upper}), ElementsAre(5, 7, 8));
  EXPECT_THAT((std::vector{one.lower, one.rows, one.upper}), ElementsAre(4, 5, 7));
  EXPECT_THAT(zero.upper_rows, ElementsAre(1, 2, 4));
  EXPECT_THAT(one.lower_rows, ElementsAre(5));
  EXPECT_EQ(found.whole.certain, 9);
}

TEST(Reducts, AWideTableGivesSomeTrueOnesAndSaysSo) {
  std::mt19937 random(4);
  const Examples examples = random_examples(random, 150, 70, 100, 2);
  const Reducts found = reducts_of(examples);
  EXPECT_FALSE(found.complete);
  ASSERT_EQ(found.reducts.size(), 10U);
  const auto discerns = [&](const Columns& columns) {
    std::map<Pattern, int> decisions;
    return std::ranges::all_of(examples, [&](const reference::Example& row) {
      Pattern values;
      for (const std::uint32_t column : columns) values.push_back(row.values[column]);
      return decisions.emplace(values, row.decision).first->second == row.decision;
    });
  };
  for (const Columns& reduct : found.reducts) {
    EXPECT_TRUE(discerns(reduct));
    for (const std::uint32_t column : reduct) {
      Columns rest = reduct;
      std::erase(rest, column);
      EXPECT_FALSE(discerns(rest));
    }
  }
}

}  // namespace
}  // namespace roughcut
