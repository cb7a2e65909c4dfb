#pragma once

#include <functional>

#include "roughcut/rules/mining_options.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

/// The result of `rules` or `defaults`.
struct MinedRules {
  std::string source;
  Vocabulary vocabulary;
  Query query;  ///< The goal, and the thresholds in rows.
  RuleTable table;
  Count total = 0;  ///< With --count, this is all: the table is empty.
  bool counted_only = false;
  bool cut_short = false;  ///< There may be more rules, but only the best were asked for.
};

/// Takes a result that is too long to sort, in the search's order, a table at a time. The result
/// that is then returned has no rules left.
using RuleStream = std::function<void(const MinedRules&)>;

/// Stands in for the search where the rows are not at hand. Of the rules that `accept` passes, it
/// returns at least those whose count is among the `most` largest, in any order.
using RuleFinder =
    std::function<RuleList(const Itemized& data, const Query& query, std::size_t most,
                           const std::function<bool(const RuleView&)>& accept, TopBudget* budget)>;

/// What a job adds to the options that all listings share.
struct ListingPlan {
  std::string source;
  Goal goal = Goal::minimal;
  std::function<bool(const RuleView&)> accept;  ///< Empty to accept all.
  const Itemized* blocks_from = nullptr;        ///< Null for no blocks.
  RuleFinder finder;                            ///< Empty to search the rows.
};

/// Searches, and makes of the rules the list that the options ask for.
MinedRules list_rules(const Itemized& data, const ListingPlan& plan, const MiningOptions& options,
                      Job& job, const RuleStream& stream);

}  // namespace roughcut
