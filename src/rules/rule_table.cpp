#include "roughcut/rules/rule_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace roughcut {
namespace {

// Calls `work` for each rule, in runs long enough to be worth handing to a thread.
void for_each_rule(std::size_t rules, Job& job, const std::function<void(std::size_t)>& work) {
  const std::size_t run = std::clamp<std::size_t>(rules / 256, 1, 1024);
  job.parallel_for((rules + run - 1) / run, [&](std::size_t task, std::size_t) {
    job.check();
    for (std::size_t at = task * run; at < std::min(rules, (task + 1) * run); ++at) work(at);
  });
}

std::vector<double> values_of(Measure measure, const RuleList& rules, const Itemized& data,
                              Adjustment adjustment, Job& job) {
  std::optional<ItemIndex> index;
  if (measure == Measure::improvement) index.emplace(data.rows, 1, false, job);
  std::vector<double> values(rules.size());
  for_each_rule(rules.size(), job, [&](std::size_t at) {
    values[at] = index ? improvement_of(rules[at], *index, job)
                       : measure_of(measure, rules[at], data.vocabulary);
  });
  if (measure == Measure::fisher_p) adjust_p_values(values, adjustment);
  return values;
}

}  // namespace

void MeasureOptions::declare(Options& options) {
  options.custom({"measures", "NAMES",
                  "Further measures to show: length, leverage, conviction, oddsRatio, "
                  "fishersExactTest, improvement"},
                 Option::Arity::list, "", [this](std::string_view name) {
                   shown.push_back(find_measure(name, "--measures"));
                 });
  options.custom({"where", "TEST", "Keep the rules that pass a test, such as 'lift>=1.2'"},
                 Option::Arity::repeated, "",
                 [this](std::string_view text) { where.push_back(Bound::parse(text)); });
  options.custom({"sort", "MEASURE", "List the best by this measure first"}, Option::Arity::one,
                 "count", [this](std::string_view name) { sort = find_measure(name, "--sort"); });
  options.choice({"adjust", "", "Correction of fishersExactTest for the number of rules found"},
                 adjust, {"holm", "bonferroni", "BH", "none"});
}

std::vector<Measure> MeasureOptions::further() const {
  std::vector<Measure> measures;
  const auto add = [&](Measure measure) {
    if (measure > Measure::lift && std::ranges::count(measures, measure) == 0) {
      measures.push_back(measure);
    }
  };
  for (const Measure measure : shown) add(measure);
  for (const Bound& bound : where) add(bound.measure);
  add(sort);
  return measures;
}

RuleTable tabulate(RuleList rules, const Itemized& data, const MeasureOptions& options,
                   std::size_t most, Job& job) {
  RuleTable all{.rules = std::move(rules), .measures = options.further()};
  for (const Measure measure : all.measures) {
    all.values.push_back(values_of(measure, all.rules, data, options.adjust, job));
  }
  if (options.where.empty() && options.sort == Measure::count && all.rules.size() <= most) {
    return all;
  }

  const auto value = [&](Measure measure, std::size_t at) {
    if (measure <= Measure::lift) return measure_of(measure, all.rules[at], data.vocabulary);
    return all.values[std::ranges::find(all.measures, measure) - all.measures.begin()][at];
  };
  const bool less_is_better = options.sort == Measure::fisher_p || options.sort == Measure::length;
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t at = 0; at < all.rules.size(); ++at) {
    const auto passes = [&](const Bound& bound) { return bound.allows(value(bound.measure, at)); };
    if (!std::ranges::all_of(options.where, passes)) continue;
    const double key = (less_is_better ? 1 : -1) * value(options.sort, at);
    order.emplace_back(std::isnan(key) ? std::numeric_limits<double>::infinity() : key, at);
  }
  std::ranges::sort(order);
  order.resize(std::min(most, order.size()));

  RuleTable kept{.measures = all.measures};
  kept.values.resize(all.values.size());
  for (const auto& [key, at] : order) {
    kept.rules.push_back(all.rules[at]);
    for (std::size_t column = 0; column < all.values.size(); ++column) {
      kept.values[column].push_back(all.values[column][at]);
    }
  }
  return kept;
}

void add_blocks(RuleTable& table, const BlockFinder& finder, Job& job) {
  std::vector<Blocks>& blocks = table.blocks.emplace(table.rules.size());
  for_each_rule(blocks.size(), job, [&](std::size_t at) {
    blocks[at] = finder.blocks_of(table.rules[at]);
    job.advance(static_cast<double>(at) / static_cast<double>(blocks.size()));
  });
}

}  // namespace roughcut
