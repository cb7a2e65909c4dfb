#pragma once

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "roughcut/search/query.hpp"
#include "roughcut/search/rule_list.hpp"

/// The search's goals, by trying every set of items against every row.
namespace roughcut::reference {

using ItemSet = std::vector<Item>;
using ItemRule = std::tuple<Code, ItemSet, Count, Count>;

inline bool at_or_under(const ItemRows& rows, Item item, Item ancestor) {
  for (; item != no_item; item = rows.parents[item]) {
    if (item == ancestor) return true;
  }
  return false;
}

/// Each of `general` is one of `specific`, or an ancestor of one.
inline bool generalizes(const ItemRows& rows, const ItemSet& general,
                        std::span<const Item> specific) {
  for (const Item ancestor : general) {
    bool found = false;
    for (const Item item : specific) found = found || at_or_under(rows, item, ancestor);
    if (!found) return false;
  }
  return true;
}

/// The count and the covered rows.
inline std::pair<Count, Count> tally(const ItemRows& rows, const ItemSet& items, Code conclusion) {
  std::pair<Count, Count> sums;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!generalizes(rows, items, rows[row])) continue;
    sums.first += rows.decisions[row] == conclusion ? rows.weights[row] : 0;
    sums.second += rows.weights[row];
  }
  return sums;
}

/// Every set that matches a row, and holds no item with its ancestor.
inline std::vector<ItemSet> all_item_sets(const ItemRows& rows, std::size_t max_length) {
  std::vector<ItemSet> sets{{}};
  for (std::size_t at = 0; at < sets.size(); ++at) {
    if (sets[at].size() == max_length) continue;
    for (Item item = sets[at].empty() ? 0 : sets[at].back() + 1; item < rows.parents.size();
         ++item) {
      ItemSet larger = sets[at];
      const auto above = [&](Item other) { return at_or_under(rows, item, other); };
      if (std::ranges::any_of(larger, above)) continue;
      larger.push_back(item);
      if (tally(rows, larger, 0).second > 0) sets.push_back(larger);
    }
  }
  return sets;
}

inline bool is_default(const ItemRows& rows, const ItemRule& rule) {
  const auto& [conclusion, items, count, covered] = rule;
  for (const Item dropped : items) {
    ItemSet rest = items;
    std::erase(rest, dropped);
    const auto [wider_count, wider] = tally(rows, rest, conclusion);
    if (wider == covered || wider_count == wider) return false;
  }
  return true;
}

inline std::set<ItemRule> rules_by_enumeration(const ItemRows& rows, const Query& query) {
  std::vector<ItemRule> reaching;
  for (const ItemSet& items : all_item_sets(rows, query.max_length)) {
    for (Code conclusion = 0; conclusion < rows.conclusions; ++conclusion) {
      const auto [count, covered] = tally(rows, items, conclusion);
      if (query.goal == Goal::rare) {
        if (conclusion == 0 && covered < query.rare_below) {
          reaching.emplace_back(0, items, covered, covered);
        }
      } else if (count >= query.min_count && query.confident(count, covered)) {
        reaching.emplace_back(conclusion, items, count, covered);
      }
    }
  }
  std::set<ItemRule> rules;
  for (const ItemRule& rule : reaching) {
    const auto more_general = [&](const ItemRule& other) {
      return &other != &rule && get<0>(other) == get<0>(rule) &&
             generalizes(rows, get<1>(other), get<1>(rule));
    };
    const bool wanted =
        query.goal == Goal::all ||
        (query.goal == Goal::defaults ? is_default(rows, rule)
                                      : std::ranges::none_of(reaching, more_general));
    if (wanted) rules.insert(rule);
  }
  return rules;
}

}  // namespace roughcut::reference
