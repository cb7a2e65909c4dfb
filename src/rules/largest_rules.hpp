#pragma once

#include <functional>
#include <optional>

#include "roughcut/rules/mined_rules.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

/// What `largest_rules` is asked for.
struct LargestWanted {
  Query query;
  std::size_t most = 0;
  std::function<bool(const RuleView&)> accept;
  RuleFinder finder;  ///< Empty to search the rows.
  /// Nobody asked for a number of rules, so the labels share the list, and a few rules will do.
  bool by_default = false;
  /// With a budget, the search settles for fewer or shorter rules where others would take more.
  std::optional<TopBudget> budget;
};

struct LargestRules {
  RuleList rules;  ///< The largest count first.
  bool has_more = false;
  bool shared = false;
  /// If the search settled: every rule with this count is there, or else no rule is longer than
  /// this.
  std::optional<Count> reached_count;
  std::optional<std::size_t> reached_length;
};

LargestRules largest_rules(const Itemized& data, const LargestWanted& wanted, Job& job);

}  // namespace roughcut
