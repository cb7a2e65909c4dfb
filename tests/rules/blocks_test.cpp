#include "roughcut/rules/blocks.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "reference/condition_sets.hpp"
#include "roughcut/rules/question.hpp"

namespace roughcut {
namespace {

using reference::ItemSet;
using Cells = std::vector<std::vector<std::string>>;

Cells random_cells(std::mt19937& random) {
  Cells cells(2 + random() % 40);
  for (auto& row : cells) {
    for (int column = 0; column < 4; ++column) {
      row.emplace_back(random() % 9 == 0 ? "" : std::to_string(random() % (2 + column % 2)));
    }
    row.push_back(std::to_string(random() % 3));
  }
  return cells;
}

Itemized itemized(const Cells& cells) {
  Job job;
  return itemize(
      prepare_question({make_sheet({"a", "b", "c", "e", "d"}, cells)}, {.target = {"d"}}, job));
}

ItemSet joined(ItemSet items, const ItemSet& more) {
  items.insert(items.end(), more.begin(), more.end());
  return items;
}

// The definition, clause by clause.
void check_blocks(const Itemized& data, const RuleView& rule, const Blocks& blocks) {
  const ItemSet own(rule.items.begin(), rule.items.end());
  const auto tally = [&](const ItemSet& block) {
    return reference::tally(data.rows, joined(own, block), rule.conclusion);
  };
  const auto usable = [&](Item item) {
    const auto& conditions = data.vocabulary.conditions;
    const auto same_column = [&](Item it) {
      return conditions[it].column == conditions[item].column;
    };
    return std::ranges::none_of(own, same_column);
  };

  for (const ItemSet& block : blocks) {
    ASSERT_TRUE(std::ranges::all_of(block, usable));
    ASSERT_EQ(tally(block).first, 0);
    for (const Item item : block) {
      ItemSet shorter = block;
      std::erase(shorter, item);
      ASSERT_GT(tally(shorter).first, 0);
    }
  }
  std::set<ItemSet> needed;
  for (std::size_t row = 0; row < data.rows.size(); ++row) {
    if (!reference::generalizes(data.rows, own, data.rows[row])) continue;
    ItemSet narrowest;
    std::ranges::copy_if(data.rows[row], std::back_inserter(narrowest), usable);
    Blocks covering;
    std::ranges::copy_if(blocks, std::back_inserter(covering), [&](const ItemSet& block) {
      return reference::generalizes(data.rows, block, data.rows[row]);
    });
    ASSERT_EQ(!covering.empty(), tally(narrowest).first == 0);
    if (covering.size() == 1) needed.insert(covering[0]);
  }
  ASSERT_EQ(needed.size(), blocks.size());
}

TEST(Blocks, MeetTheirDefinitionWhateverTheRowOrder) {
  Job job;
  std::size_t long_blocks = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Cells cells = random_cells(random);
    const Itemized data = itemized(cells);
    std::ranges::shuffle(cells, random);
    const Itemized shuffled = itemized(cells);
    const BlockFinder finder(data, job);
    const BlockFinder shuffled_finder(shuffled, job);

    for (const auto& [conclusion, items, count, covered] :
         reference::rules_by_enumeration(data.rows, {.goal = Goal::defaults, .max_length = 2})) {
      const RuleView rule{items, conclusion, count, covered};
      const Blocks blocks = finder.blocks_of(rule);
      ASSERT_NO_FATAL_FAILURE(check_blocks(data, rule, blocks));
      ASSERT_EQ(shuffled_finder.blocks_of(rule), blocks);
      long_blocks += std::ranges::count_if(blocks, [](const auto& b) { return b.size() > 1; });
    }
  }
  EXPECT_GT(long_blocks, 100);
}

}  // namespace
}  // namespace roughcut
