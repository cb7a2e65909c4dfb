#include "roughcut/rules/largest_rules.hpp"

#include <algorithm>
#include <numeric>

#include "roughcut/rules/wording.hpp"
#include "roughcut/search/item_index.hpp"

namespace roughcut {
namespace {

class LargestSearch {
 public:
  LargestSearch(const Itemized& data, const LargestWanted& wanted, Job& job)
      : data_(data), wanted_(wanted), job_(job), order_(text_order(data.vocabulary)) {
    if (!wanted.finder) index_.emplace(index_for(data.rows, wanted.query, job));
  }

  [[nodiscard]] LargestRules of_all() const { return find(wanted_.query, wanted_.most, 1); }

  // Each label gets an equal share, and what one cannot fill goes to the others.
  [[nodiscard]] LargestRules shared() const {
    const std::vector<Count>& counts = data_.vocabulary.conclusion_counts;
    std::vector<Code> labels(counts.size());
    std::iota(labels.begin(), labels.end(), 0);
    std::ranges::stable_sort(labels, {}, [&](Code label) { return -counts[label]; });
    labels.resize(std::min(labels.size(), wanted_.most));

    std::vector<LargestRules> shares(labels.size());
    std::size_t found = 0;
    std::size_t open = labels.size();
    for (std::size_t quota = 0; found < wanted_.most && open > 0;) {
      const std::size_t last_quota = quota;
      quota += (wanted_.most - found + open - 1) / open;
      found = open = 0;
      for (std::size_t at = 0; at < labels.size(); ++at) {
        Query query = wanted_.query;
        query.only_conclusion = labels[at];
        if (shares[at].rules.size() == last_quota) shares[at] = find(query, quota, labels.size());
        found += shares[at].rules.size();
        open += shares[at].rules.size() == quota ? 1 : 0;
      }
    }
    LargestRules all = dealt(shares);
    if (labels.size() == counts.size()) return all;
    if (all.rules.size() < wanted_.most) return of_all();  // The rarer labels may have rules.
    all.has_more = true;
    return all;
  }

 private:
  [[nodiscard]] LargestRules dealt(const std::vector<LargestRules>& shares) const {
    LargestRules all{.shared = true};
    for (std::size_t round = 0; round < wanted_.most; ++round) {
      for (const LargestRules& share : shares) {
        if (round >= share.rules.size()) continue;
        all.has_more |= all.rules.size() == wanted_.most;
        if (all.rules.size() < wanted_.most) all.rules.push_back(share.rules[round]);
      }
    }
    for (const LargestRules& share : shares) {
      all.has_more |= share.has_more;
      all.reached_count = std::max(all.reached_count, share.reached_count);
      all.reached_length = std::max(all.reached_length, share.reached_length);
    }
    all.rules = best_rules(all.rules, all.rules.size(), order_);
    return all;
  }

  [[nodiscard]] RuleList top(const Query& query, std::size_t most, TopBudget* budget) const {
    if (index_) return search_top(*index_, query, most, job_, order_, wanted_.accept, budget);
    return best_rules(wanted_.finder(data_, query, most, wanted_.accept, budget), most, order_);
  }

  // It is one of `searches` that share the budget.
  [[nodiscard]] LargestRules find(Query query, std::size_t most, std::size_t searches) const {
    const TopBudget whole_budget{wanted_.budget.value_or(TopBudget()).work / searches};
    TopBudget budget = whole_budget;
    LargestRules found{top(query, most, wanted_.budget ? &budget : nullptr)};
    found.has_more = found.rules.size() == most || budget.reached_count;
    found.reached_count = budget.reached_count;
    if (!budget.reached_count || (wanted_.by_default && !found.rules.empty()) || !index_)
      return found;

    // On a wide table, long sets can use up the budget before the rules are reached. This allows as
    // many conditions as another budget can search in full.
    budget = whole_budget;
    const std::size_t of_any_length = found.rules.size();
    for (query.max_length = 1; query.max_length < wanted_.query.max_length; ++query.max_length) {
      RuleList longer = top(query, most, &budget);
      if (budget.reached_count) break;
      if (longer.size() > of_any_length)
        found = {std::move(longer), true, false, {}, query.max_length};
    }
    return found;
  }

  const Itemized& data_;
  const LargestWanted& wanted_;
  Job& job_;
  RuleOrder order_;
  std::optional<ItemIndex> index_;
};

}  // namespace

LargestRules largest_rules(const Itemized& data, const LargestWanted& wanted, Job& job) {
  const LargestSearch search(data, wanted, job);
  const bool has_labels = data.vocabulary.conclusions.size() > 1 && !wanted.query.to_every_item;
  return wanted.by_default && has_labels ? search.shared() : search.of_all();
}

}  // namespace roughcut
