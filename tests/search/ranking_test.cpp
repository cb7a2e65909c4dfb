#include "roughcut/search/ranking.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

namespace roughcut {
namespace {

// "x1" starts "x1 !", which sorts before "x1 & ": so a last item and an inner one rank differently.
std::string item_text(Item item, bool is_last) {
  return "x" + std::to_string(item / 2) + (item % 2 == 0 ? "" : " !") + (is_last ? "" : " & ");
}

std::string conclusion_text(Code conclusion) {
  return std::to_string(conclusion * 7 % 11);
}

auto written_out(const RuleList& rules) {
  std::vector<std::tuple<Count, Count, std::size_t, std::string, std::string>> lines;
  for (std::size_t at = 0; at < rules.size(); ++at) {
    const RuleView rule = rules[at];
    std::string text;
    for (const Item item : rule.items) text += item_text(item, item == rule.items.back());
    lines.emplace_back(-rule.count, rule.covered, rule.items.size(), text,
                       conclusion_text(rule.conclusion));
  }
  return lines;
}

TEST(Ranking, EqualsSortingTheRulesWrittenOut) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    RuleList rules;
    for (int rule = 0; rule < 300; ++rule) {
      // A long start that all share leaves the order to items that no key has room for.
      std::vector<Item> items;
      for (Item item = 0; item < seed / 2 + 6; ++item) {
        if (item < seed / 2 || random() % 2 == 0) items.push_back(item);
      }
      const auto count = static_cast<Count>(1 + random() % 2);
      rules.push_back({items, static_cast<Code>(random() % 3), count,
                       count + static_cast<Count>(random() % 2)});
    }
    auto expected = written_out(rules);
    std::ranges::sort(expected);
    const std::size_t most = 1 + random() % 400;
    expected.resize(std::min(most, expected.size()));
    ASSERT_EQ(written_out(best_rules(rules, most, {item_text, conclusion_text})), expected);
  }
}

}  // namespace
}  // namespace roughcut
