#include "roughcut/model/validity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/random.hpp"
#include "roughcut/model/assemble.hpp"
#include "roughcut/model/item_checks.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/rules/blocks.hpp"
#include "roughcut/search/search.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

constexpr Fraction default_confidence{4, 5};
constexpr std::size_t usual_rules = 2000;
constexpr std::size_t usual_blocks = 20;
constexpr std::size_t usual_classes = 20'000;
constexpr std::size_t usual_cells = 1'500'000;  // Each rule's blocks take several passes over them.
constexpr std::size_t fewest_classes = 2000;
constexpr std::size_t most_rules = 1'000'000;

/// Keeps one row in so many that about `classes` are left. They are picked by what
/// they hold, and not by their order.
void sample_classes(ItemRows& rows, std::size_t classes) {
  auto one_in = static_cast<Count>(rows.size() / classes + 1);
  const auto expected_size = [&] {
    Count total = 0;
    for (const Count weight : rows.weights) total += std::min(weight, one_in);
    return static_cast<std::size_t>(total / one_in);
  };
  while (expected_size() > classes) one_in += one_in / 4 + 1;
  ItemRows sample{.parents = rows.parents, .conclusions = rows.conclusions};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::uint64_t hash = rows.decisions[row];
    for (const Item item : rows[row]) hash = scramble(hash, item);
    const Count weight = (rows.weights[row] + static_cast<Count>(hash % one_in)) / one_in;
    if (weight == 0) continue;
    sample.items.insert(sample.items.end(), rows[row].begin(), rows[row].end());
    sample.end_row(weight, rows.decisions[row]);
  }
  rows = std::move(sample);
}

RuleList all_rules(const ItemRows& rows, const Query& query, Job& job) {
  RuleList found;
  search(rows, query, job, [&](const RuleList& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) found.push_back(batch[index]);
    return found.size() <= most_rules;
  });
  if (found.size() <= most_rules) return found;
  throw LimitError(
      "the model would have more than a million rules; raise --min-support, or set --max-rules");
}

ModelRule empty_rule(const Training& training) {
  const std::vector<Count> counts = rows_by_value(training.table, training.target);
  const auto commonest = std::ranges::max_element(counts);
  return {.label = static_cast<Code>(commonest - counts.begin()),
          .covered = training.table.total_weight,
          .count = *commonest};
}

bool more_valid(const ModelRule& a, const ModelRule& b) {
  const Fraction of_a{a.count, a.covered};
  const Fraction of_b{b.count, b.covered};
  if (of_a != of_b) return of_a > of_b;
  if (a.count != b.count) return a.count > b.count;
  if (a.conditions.size() != b.conditions.size()) return a.conditions.size() < b.conditions.size();
  return std::tie(a.label, a.conditions) < std::tie(b.label, b.conditions);
}

/// One run of the learner, which notes the bounds that it meets.
class Mining {
 public:
  Mining(const Training& training, const LearnOptions& options, Job& job, bool announce)
      : training_(training),
        options_(options),
        limits_(training.limits),
        job_(job),
        bounded_(!limits_.min_support),
        items_(training, {options.cuts.cuts, announce}, job),
        query_{.goal = Goal::defaults,
               .min_confidence = options.min_confidence.value_or(default_confidence)} {}

  Model learn() {
    Itemized& data = items_.data();
    const std::size_t classes = std::clamp(usual_cells / (training_.table.columns.size() + 1),
                                           fewest_classes, usual_classes);
    const bool sampled = bounded_ && data.rows.size() > classes;
    if (sampled) {
      sample_classes(data.rows, classes);
      bounds_met_.push_back(
          fmt::format("rules and blocks from a sample of {} distinct rows", data.rows.size()));
    }
    std::vector<ModelRule> rules = with_blocks(mine());
    rules.push_back(empty_rule(training_));
    if (sampled) rules = assemble(training_, std::move(rules), job_).rules;
    rank_by_validity(rules, options_);
    return assemble(training_, std::move(rules), job_);
  }

  [[nodiscard]] const std::vector<std::string>& bounds_met() const { return bounds_met_; }

 private:
  RuleList mine() {
    job_.begin("mining default rules", "raise --min-support or set --max-length");
    if (limits_.min_support)
      query_.min_count = limits_.min_support->rows_of(training_.table.total_weight);
    if (limits_.max_length) query_.max_length = *limits_.max_length;
    return bounded_ || limits_.max_rules ? largest_rules()
                                         : all_rules(items_.data().rows, query_, job_);
  }

  /// Where columns outnumber rows, or long sets use up the budget before any rule is reached, short
  /// rules go first, until there are enough. Also says whether all lengths were searched in full.
  std::pair<RuleList, bool> largest_of_label(const ItemRows& rows, std::size_t most, Code labels) {
    const TopBudget share{TopBudget().work / std::max<Code>(labels / 2, 1)};
    TopBudget budget = share;
    Query query = query_;
    const auto largest = [&] {
      const auto has_conditions = [](const RuleView& rule) { return !rule.items.empty(); };
      return search_top(rows, query, most, job_, {}, has_conditions, bounded_ ? &budget : nullptr);
    };
    constexpr std::size_t few_columns = 100;
    const std::size_t columns = training_.table.columns.size();
    RuleList rules;
    if (!bounded_ || columns <= std::max(few_columns, rows.size())) {
      rules = largest();
      if (!budget.reached_count || !rules.empty()) return {std::move(rules), !budget.reached_count};
      budget = share;
    }
    const std::size_t longest = std::min(query_.max_length, columns);
    for (query.max_length = 1; query.max_length <= longest && rules.size() < most;
         ++query.max_length) {
      RuleList longer = largest();
      if (budget.reached_count) break;
      rules = std::move(longer);
    }
    return {std::move(rules), false};
  }

  /// Each label has its own quota, since the largest counts would all be the commonest label's.
  RuleList largest_rules() {
    const ItemRows& all = items_.data().rows;
    const std::size_t most =
        std::clamp<std::size_t>(limits_.max_rules.value_or(usual_rules), 1, most_rules);
    const std::size_t each = (most + all.conclusions - 1) / all.conclusions;
    ItemRows rows = all;
    rows.conclusions = 1;
    RuleList found;
    bool left_some = false;
    for (Code label = 0; label < all.conclusions; ++label) {
      std::ranges::transform(all.decisions, rows.decisions.begin(),
                             [&](Code own) { return own == label ? 0 : 1; });
      const auto [top, is_complete] = largest_of_label(rows, each, all.conclusions);
      left_some |= !is_complete || (top.size() == each && !limits_.max_rules);
      for (std::size_t index = 0; index < top.size(); ++index) {
        found.push_back({top[index].items, label, top[index].count, top[index].covered});
      }
    }
    if (left_some) bounds_met_.emplace_back("only the rules with the largest counts");
    return found;
  }

  std::vector<ModelRule> with_blocks(const RuleList& found) {
    job_.begin("finding blocks", "raise --min-support or set --max-rules");
    const BlockFinder finder(items_.data(), job_);
    std::vector<ModelRule> rules(found.size());
    std::vector<std::uint8_t> cut_short(job_.threads());
    job_.parallel_for(found.size(), [&](std::size_t index, std::size_t worker) {
      job_.check();
      const RuleView rule = found[index];
      rules[index] = {.conditions = items_.checks_of(rule.items),
                      .label = rule.conclusion,
                      .covered = rule.covered,
                      .count = rule.count};
      if (rule.items.empty() || rule.count == rule.covered) return;
      Blocks blocks = finder.blocks_of(rule);
      if (bounded_ && blocks.size() > usual_blocks) {
        blocks.resize(usual_blocks);
        cut_short[worker] = 1;
      }
      for (const auto& block : blocks) rules[index].blocks.push_back(items_.checks_of(block));
    });
    if (std::ranges::count(cut_short, 1) > 0) {
      bounds_met_.push_back(fmt::format("at most {} blocks a rule", usual_blocks));
    }
    std::erase_if(rules, [](const ModelRule& rule) { return rule.conditions.empty(); });
    return rules;
  }

  const Training& training_;
  const LearnOptions& options_;
  const RuleLimits& limits_;
  Job& job_;
  bool bounded_;
  ItemChecks items_;
  Query query_;
  std::vector<std::string> bounds_met_;
};

}  // namespace

void rank_by_validity(std::vector<ModelRule>& rules, const LearnOptions& options) {
  const Fraction least_confidence = options.min_confidence.value_or(default_confidence);
  const std::size_t most = options.limits.max_rules.value_or(most_rules);
  const ModelRule last = std::move(rules.back());
  rules.pop_back();
  std::erase_if(rules, [&](const ModelRule& rule) {
    return rule.covered == 0 || Fraction{rule.count, rule.covered} < least_confidence ||
           !more_valid(rule, last);
  });
  std::ranges::sort(rules, more_valid);
  rules.resize(std::min(rules.size(), most));
  rules.push_back(last);
}

Model learn_validity(const Training& training, const LearnOptions& options, Job& job,
                     bool announce) {
  Mining mining(training, options, job, announce);
  Model model = mining.learn();
  if (announce && !mining.bounds_met().empty()) {
    job.notice(fmt::format("the model is bounded: {}; with --min-support it has every default rule",
                           fmt::join(mining.bounds_met(), ", ")));
  }
  return model;
}

}  // namespace roughcut
