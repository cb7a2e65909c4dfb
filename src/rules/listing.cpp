#include "roughcut/rules/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/rules/largest_rules.hpp"
#include "roughcut/rules/wording.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_rules_sorted = 2'000'000;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

bool follows_from_counts(const Bound& bound) {
  return bound.measure != Measure::improvement && bound.measure != Measure::fisher_p;
}

std::string what_is_listed(const LargestRules& found, bool chosen_from) {
  const std::size_t listed = found.rules.size();
  if (found.reached_length) {
    return fmt::format(
        "listing the largest rules of length {} or less; longer ones would take long to find, and "
        "--max-length with --top asks for them",
        *found.reached_length);
  }
  if (found.reached_count) {
    return fmt::format(
        "listing {} a count of {} or more; rarer ones would take long to find, and --min-support "
        "asks for them",
        found.shared ? "each label's largest rules, for some label only those with"
                     : "every rule with",
        *found.reached_count);
  }
  return fmt::format(
      "{} {}; --min-support {}gives others", chosen_from ? "choosing among" : "these are",
      found.shared ? fmt::format("{} rules, shared among the labels: each one's largest", listed)
                   : fmt::format("the {} rules with the largest count ({} or more)", listed,
                                 found.rules[listed - 1].count),
      chosen_from ? "" : "or --top ");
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
        .max_length = options.max_length ? *options.max_length : unlimited,
        .to_every_item = data.vocabulary.concludes_items};
    result_.declarations = plan.declarations;
    if (plan.blocks_from != nullptr && !options.count) finder_.emplace(*plan.blocks_from, job);
  }

  MinedRules make(const RuleStream& stream) && {
    begin_search();
    const MeasureOptions& measures = options_.measures;
    const bool filters_late = !std::ranges::all_of(measures.where, follows_from_counts);
    // Sorting by another measure, and correcting p for their number, needs all the rules at once.
    const bool needs_all = measures.sort != Measure::count ||
                           std::ranges::count(measures.further(), Measure::fisher_p) > 0;

    const bool wants_all = options_.min_support || (options_.count && !options_.top);
    if (!wants_all || (options_.top && !needs_all && !filters_late)) {
      list_largest(needs_all || filters_late);
    } else if (options_.count && !filters_late) {
      count();
    } else {
      list_all(needs_all || options_.top || options_.count ? RuleStream() : stream);
    }
    if (options_.count) result_.table = {};
    if (!options_.count && result_.total == 0) {
      job_.notice(fmt::format("no rule was found; a lower --min-confidence {}may find some",
                              options_.min_support ? "or --min-support " : ""));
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
    result_.truncated = result_.truncated || (result_.table.rules.size() == most && found > most);
    if (finder_) {
      job_.begin("finding blocks", "list fewer rules with --top");
      add_blocks(result_.table, *finder_, job_);
    }
  }

  // Whoever bounds the search in another way, or counts, gets the exact answer however long it
  // takes.
  [[nodiscard]] std::optional<TopBudget> budget() const {
    constexpr std::size_t times_the_default = 16;
    if (options_.count) return std::nullopt;
    if (!options_.top) return TopBudget();
    if (options_.min_support || options_.max_length || !std::isinf(job_.seconds_left()))
      return std::nullopt;
    return TopBudget{times_the_default * TopBudget().work};
  }

  void list_largest(bool chosen_from) {
    const auto most = static_cast<std::size_t>(
        std::max(options_.top.value_or(default_top), chosen_from ? default_top : 0));
    LargestRules found =
        largest_rules(data_,
                      {result_.query, most, [&](const RuleView& rule) { return accepts(rule); },
                       plan_.finder, !options_.top && !options_.count, budget()},
                      job_);
    result_.truncated = found.has_more;
    if (!found.shared) {
      result_.query.max_length = found.reached_length.value_or(result_.query.max_length);
      result_.query.min_count = found.reached_count.value_or(result_.query.min_count);
    }
    const bool settled = found.reached_count || found.reached_length;
    if (found.has_more && (!options_.top || chosen_from || settled)) {
      job_.notice(what_is_listed(found, chosen_from) +
                  (result_.query.to_every_item
                       ? ""
                       : "; `roughcut findings` gives the few rules that matter"));
    }
    list(std::move(found.rules));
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
