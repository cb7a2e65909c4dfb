#include "roughcut/rules/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "roughcut/rules/wording.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_rules_sorted = 2'000'000;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

bool follows_from_counts(const Bound& bound) {
  return bound.measure != Measure::improvement && bound.measure != Measure::fisher_p;
}

class Listing {
 public:
  Listing(const Itemized& data, const ListingPlan& plan, const MiningOptions& options, Job& job)
      : data_(data), plan_(plan), options_(options), job_(job) {
    result_.source = plan.source;
    result_.vocabulary = data.vocabulary;
    result_.counted_only = options.count;
    result_.query = {
        .goal = plan.goal,
        .min_count = options.min_support.value_or(Support{}).rows_of(data.vocabulary.rows),
        .min_confidence = options.min_confidence,
        .max_length = options.max_length ? *options.max_length : unlimited};
    if (plan.blocks_from != nullptr && !options.count)
      finder_.emplace(*plan.blocks_from, true, job);
  }

  MinedRules make(const RuleStream& stream) && {
    begin_search();
    const MeasureOptions& measures = options_.measures;
    const bool filters_late = !std::ranges::all_of(measures.where, follows_from_counts);
    // Sorting by another measure, and correcting p for their number, needs all the rules at once.
    const bool needs_all = measures.sort != Measure::count ||
                           std::ranges::count(measures.further(), Measure::fisher_p) > 0;

    if (!options_.min_support || (options_.top && !needs_all && !filters_late)) {
      list_largest(needs_all || filters_late);
    } else if (options_.count && !filters_late) {
      count();
    } else {
      list_all(needs_all || options_.top || options_.count ? RuleStream() : stream);
    }
    if (options_.count) result_.table = {};
    if (!options_.count && result_.total == 0) {
      job_.notice(options_.min_support
                      ? "no rule was found; a lower --min-confidence or --min-support may find some"
                      : "no rule was found; a lower --min-confidence may find some");
    }
    return std::move(result_);
  }

 private:
  void begin_search() {
    job_.begin("searching for rules", options_.min_support
                                          ? "raise --min-support, or set --max-length or --top"
                                          : "set --min-support or --max-length");
  }

  [[nodiscard]] bool accepts(const RuleView& rule) const {
    const auto passes = [&](const Bound& bound) {
      return !follows_from_counts(bound) ||
             bound.allows(measure_of(bound.measure, rule, data_.vocabulary));
    };
    return std::ranges::all_of(options_.measures.where, passes) &&
           (!plan_.accept || plan_.accept(rule));
  }

  void list(RuleList rules) {
    job_.begin("measuring rules", "list fewer rules with --top");
    const std::size_t found = rules.size();
    const std::size_t most = options_.top ? *options_.top : unlimited;
    result_.table = tabulate(std::move(rules), data_, options_.measures, most, job_);
    result_.total += static_cast<Count>(result_.table.rules.size());
    result_.cut_short = result_.cut_short || (result_.table.rules.size() == most && found > most);
    if (finder_) {
      job_.begin("finding blocks", "list fewer rules with --top");
      add_blocks(result_.table, *finder_, job_);
    }
  }

  [[nodiscard]] RuleList largest(const Query& query, std::size_t most, TopBudget* budget) const {
    const auto accept = [&](const RuleView& rule) { return accepts(rule); };
    const RuleOrder order = text_order(data_.vocabulary);
    return plan_.finder ? best_rules(plan_.finder(data_, query, most, accept, budget), most, order)
                        : search_top(data_.rows, query, most, job_, order, accept, budget);
  }

  // On a wide table, long sets can use up the budget before any rule is reached. This allows as
  // many conditions as another budget can search in full.
  RuleList largest_short(std::size_t most) {
    const std::size_t longest = result_.query.max_length;
    RuleList rules;
    TopBudget budget;
    Query query = result_.query;
    for (query.max_length = 1; query.max_length < longest; ++query.max_length) {
      RuleList longer = largest(query, most, &budget);
      if (budget.reached_count) break;
      rules = std::move(longer);
      if (!rules.empty()) result_.query = query;
    }
    return rules;
  }

  void list_largest(bool chosen_from) {
    const auto most = static_cast<std::size_t>(
        std::max(options_.top.value_or(default_top), chosen_from ? default_top : 0));
    TopBudget budget;
    RuleList rules =
        largest(result_.query, most, options_.top || options_.count ? nullptr : &budget);
    const bool came_up_empty = budget.reached_count && rules.empty() && !plan_.finder;
    if (came_up_empty) rules = largest_short(most);

    result_.cut_short = rules.size() == most || budget.reached_count;
    if (came_up_empty && !rules.empty()) {
      job_.notice(
          fmt::format("listing the largest rules of length {} or less; longer ones would take long "
                      "to find, and --max-length with --top asks for them",
                      result_.query.max_length));
    } else if (budget.reached_count) {
      result_.query.min_count = *budget.reached_count;
      job_.notice(fmt::format(
          "listing every rule with a count of {} or more; rarer ones would take long to find, and "
          "--min-support or --top asks for them",
          *budget.reached_count));
    } else if (result_.cut_short && (!options_.top || chosen_from)) {
      job_.notice(fmt::format(
          "{} the {} rules with the largest count ({} or more); --min-support {}gives others",
          chosen_from ? "choosing among" : "these are", most, rules[most - 1].count,
          chosen_from ? "" : "or --top "));
    }
    list(std::move(rules));
  }

  void find_all(const RuleSink& sink) const {
    if (!plan_.finder) return search(data_.rows, result_.query, job_, sink);
    sink(plan_.finder(data_, result_.query, unlimited, {}, nullptr));
  }

  void count() {
    if (!plan_.finder && !plan_.accept && options_.measures.where.empty()) {
      result_.total = count_rules(data_.rows, result_.query, job_).rules;
    } else {
      find_all([&](const RuleList& batch) {
        for (std::size_t at = 0; at < batch.size(); ++at)
          result_.total += accepts(batch[at]) ? 1 : 0;
        return true;
      });
    }
    result_.total = std::min(result_.total, options_.top.value_or(result_.total));
  }

  void list_all(const RuleStream& stream) {
    constexpr std::size_t rules_per_page = 16384;
    RuleList rules;
    bool streaming = false;
    const auto send_page = [&] {
      list(std::exchange(rules, {}));
      stream(result_);
      result_.table = {};
      begin_search();
    };
    find_all([&](const RuleList& batch) {
      for (std::size_t at = 0; at < batch.size(); ++at) {
        if (accepts(batch[at])) rules.push_back(batch[at]);
      }
      if (stream && rules.size() > (streaming ? rules_per_page : most_rules_sorted)) {
        if (!std::exchange(streaming, true)) {
          job_.notice(fmt::format("with more than {} rules, they come as found, not best first",
                                  fmt::group_digits(most_rules_sorted)));
        }
        send_page();
      }
      return true;
    });
    if (streaming) {
      send_page();
    } else {
      job_.begin("sorting rules", "list fewer rules with --top");
      list(best_rules(rules, rules.size(), text_order(data_.vocabulary)));
    }
  }

  const Itemized& data_;
  const ListingPlan& plan_;
  const MiningOptions& options_;
  Job& job_;
  std::optional<BlockFinder> finder_;
  MinedRules result_;
};

}  // namespace

MinedRules list_rules(const Itemized& data, const ListingPlan& plan, const MiningOptions& options,
                      Job& job, const RuleStream& stream) {
  return Listing(data, plan, options, job).make(stream);
}

}  // namespace roughcut
