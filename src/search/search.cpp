#include "roughcut/search/search.hpp"

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/search/traversal.hpp"

namespace roughcut {
namespace {

ItemIndex index_for(const ItemRows& rows, const Query& query, Job& job) {
  return {rows, query.min_count, query.goal == Goal::rare, job};
}

void search_once(const ItemRows& rows, const Query& query, bool in_order, Job& job,
                 const RuleSink& sink) {
  const std::atomic<Count> min_count = std::max<Count>(query.min_count, 1);
  traverse({index_for(rows, query, job), query, min_count}, in_order, job, sink);
}

// Under Goal::all, each column that is nearly constant doubles the sets that share a count, so one
// round can outgrow any forecast. The work of a round whose threshold rises depends on the threads'
// timing, so a result cannot rest on it: the search stops, as at a time limit.
double search_round(const SearchSpace& space, const TopBudget* budget, Job& job,
                    const RuleSink& sink) {
  constexpr std::size_t most_budgets = 4;
  if (budget == nullptr || space.query.goal != Goal::all) {
    return static_cast<double>(traverse(space, false, job, sink));
  }
  try {
    return static_cast<double>(traverse(space, false, job, sink, most_budgets * budget->work));
  } catch (const TooMuchWork&) {
    throw LimitError(
        "stopped, with the result incomplete: there are too many combinations of conditions to "
        "find the largest of all rules; set --max-length, or leave out --all for the minimal "
        "rules; with --top the search goes on to the end");
  }
}

}  // namespace

void search(const ItemRows& rows, const Query& query, Job& job, const RuleSink& sink) {
  search_once(rows, query, true, job, sink);
}

RuleTotals count_rules(const ItemRows& rows, const Query& query, Job& job) {
  RuleTotals totals;
  search_once(rows, query, false, job, [&](const RuleList& batch) {
    totals.rules += static_cast<Count>(batch.size());
    for (std::size_t at = 0; at < batch.size(); ++at) {
      totals.count += batch[at].count;
      totals.covered += batch[at].covered;
    }
    return true;
  });
  return totals;
}

RuleList best_rules(const RuleList& rules, std::size_t most, const RuleOrder& before) {
  struct Key {
    Count count;
    Count covered;
    std::uint32_t length;
    std::uint32_t index;
  };
  std::vector<Key> keys;
  keys.reserve(rules.size());
  for (std::uint32_t at = 0; at < rules.size(); ++at) {
    const RuleView rule = rules[at];
    keys.push_back({rule.count, rule.covered, static_cast<std::uint32_t>(rule.items.size()), at});
  }
  const auto better = [&](const Key& a, const Key& b) {
    if (a.count != b.count) return a.count > b.count;
    if (a.covered != b.covered) return a.covered < b.covered;
    if (a.length != b.length) return a.length < b.length;
    const RuleView first = rules[a.index];
    const RuleView second = rules[b.index];
    if (before) return before(first, second);
    if (std::ranges::equal(first.items, second.items)) return first.conclusion < second.conclusion;
    return std::ranges::lexicographical_compare(first.items, second.items);
  };
  if (most < keys.size()) {
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(most), better);
    keys.resize(most);
  }
  std::ranges::sort(keys, better);
  RuleList best;
  for (const Key& key : keys) best.push_back(rules[key.index]);
  return best;
}

// A depth-first search from a low threshold could be lost among rare sets before it had any rule to
// raise the threshold with. So the floor starts high, and falls until enough rules lie above it.
RuleList search_top(const ItemRows& rows, const Query& query, std::size_t most, Job& job,
                    const RuleOrder& before, const std::function<bool(const RuleView&)>& accept,
                    TopBudget* budget) {
  if (most == 0) return {};
  const ItemIndex index = index_for(rows, query, job);
  const Count lowest = std::max<Count>(query.min_count, 1);
  Count floor = lowest;
  for (Code conclusion = 0; conclusion < index.conclusions(); ++conclusion) {
    floor = std::max(floor, index.decision_weight(conclusion));
  }

  double last_work = 0;
  double all_work = 0;
  double growth = 4;
  while (true) {
    // Larger steps save rounds, as long as the work grows slowly.
    floor = std::max(lowest, growth < 3 ? floor / 2 : floor - (floor + 2) / 3);
    std::atomic<Count> min_count = floor;
    RuleList best;
    std::size_t next_pruning = most;
    const RuleSink keep_best = [&](const RuleList& batch) {
      for (std::size_t at = 0; at < batch.size(); ++at) {
        const RuleView rule = batch[at];
        if (rule.count >= min_count && (!accept || accept(rule))) best.push_back(rule);
      }
      if (best.size() >= next_pruning) {
        best = best_rules(best, most, before);
        min_count = best[most - 1].count;
        next_pruning = most + most / 2 + 1;
      }
      return true;
    };
    const double work = search_round({index, query, min_count}, budget, job, keep_best);
    if (best.size() >= most || floor == lowest) return best_rules(best, most, before);

    // The threshold never rose in this round, so its work did not depend on the threads' timing.
    if (last_work > 0) growth = std::max(1.0, work / last_work);
    all_work += work;
    if (budget != nullptr && all_work + work * growth > static_cast<double>(budget->work)) {
      budget->reached_count = floor;
      return best_rules(best, most, before);
    }
    last_work = work;
  }
}

}  // namespace roughcut
