#include "roughcut/model/learners/compact.hpp"

#include <algorithm>
#include <cmath>

#include "roughcut/model/learners/list_search.hpp"

namespace roughcut {
namespace {

using namespace learners;

constexpr double blanked_weight = 0.6;
constexpr double rows_for_one_copy = 40000;
constexpr double least_price = 0.5;
constexpr double price_per_root_error = 0.17;
constexpr double value_price_share = 0.3;
constexpr double first_slack = 2;
constexpr double most_sweeps = 40;
constexpr double effort_for_any_table = 3e7;
constexpr double effort_per_example = 2e4;
constexpr Count default_max_rules = 1000;

// Chance alone lets a condition fix about the square root of the errors.
Merit merit_for(const DraftList& list, const Sample& sample, const Examples& examples) {
  const Slots right = std::move(right_from_each_place(sample, list).front());
  double variance = 0;
  for (const Sample::Stretch& stretch : sample.stretches()) {
    if (stretch.layer != 0) continue;
    const Word* words = &right[stretch.begin];
    const Count errors =
        Count(stretch.slots) - count_both(words, words, stretch.end - stretch.begin);
    variance += double(errors) * examples.weights[stretch.label] * examples.weights[stretch.label];
  }
  const double price = sample.unit() * (least_price + price_per_root_error * std::sqrt(variance));
  return {.literal_price = price, .value_price = value_price_share * price};
}

DraftList anneal(const Sample& sample, const Examples& examples, ListSearch& search, Job& job) {
  const double budget = effort_for_any_table + effort_per_example * double(examples.size());
  DraftList list;
  search.settle(list, {});
  DraftList best = list;
  Merit merit = merit_for(list, sample, examples);
  for (double sweeps = 0, done = 0; done < 1; ++sweeps) {
    job.advance(done);
    search.sweep(list, merit, first_slack * (1 - done) * merit.literal_price);
    merit = merit_for(list, sample, examples);
    if (search.profit(list, merit) > search.profit(best, merit)) best = list;
    done = std::max(sweeps / most_sweeps, double(search.effort()) / budget);
  }
  // Dropping one rule can leave an earlier one with nothing to do.
  for (std::size_t size = best.rules.size() + 1; best.rules.size() < size;) {
    size = best.rules.size();
    search.settle(best, merit);
  }
  return best;
}

}  // namespace

std::vector<ModelRule> learn_compact(const Training& training, Job& job) {
  const Attributes attributes = find_attributes(training, job);
  const Examples examples = draw_examples(training, attributes, job);
  const double copies = std::sqrt(rows_for_one_copy / double(examples.size()));
  const std::array<Layer, 2> layers{{{&examples}, {&examples, copies, true, blanked_weight}}};
  const Sample sample(attributes, layers, job);
  const DraftLimits limits(training, examples, sample);
  const auto max_rules = std::size_t(training.limits.max_rules.value_or(default_max_rules));
  ListSearch search(sample, limits, max_rules, job);
  const DraftList list = anneal(sample, examples, search, job);

  std::vector<ModelRule> rules;
  for (const ListedRule& rule : list.rules) {
    rules.push_back(rule_of(tidied(rule.draft, attributes), attributes, training));
    rules.back().label = rule.label;
  }
  rules.push_back({.label = list.fallback});
  return rules;
}

}  // namespace roughcut
