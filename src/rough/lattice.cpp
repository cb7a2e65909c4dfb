#include "roughcut/rough/lattice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/rough/rule_homes.hpp"
#include "roughcut/rough/short_reducts.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/rules/definitions.hpp"
#include "roughcut/rules/wording.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {
namespace {

// Unasked, a walk has at most 2^10 projections, and reads about a second's worth of rows.
constexpr std::size_t widest_whole = 10;
constexpr std::size_t widest_narrowed = 6;
constexpr std::size_t narrowest = 3;
constexpr double most_row_visits = 8e6;
constexpr std::size_t fewest_classes_kept = 100;
constexpr std::size_t shown_in_all = 200;
constexpr const char* advice = "name fewer columns in --projection";

bool is_quick(const DecisionTable& table, const Columns& columns, std::size_t widest) {
  std::size_t width = 0;
  auto rows = double(table.decision_ends.size());
  for (const std::uint32_t column : columns) {
    width += table.values[column] > 1;
    rows = std::min(rows * table.values[column], double(table.rows()));
  }
  return width <= widest && std::ldexp(rows, int(width)) <= most_row_visits;
}

// All the columns, if their walk is quick. Otherwise the few that together tell the most.
Columns walkable_columns(const DecisionTable& table, Job& job) {
  if (Columns all = all_columns(table.width()); is_quick(table, all, widest_whole)) return all;
  const double bits_per_class = 2 * std::log2(double(table.decision_ends.size()));
  Columns taken;
  for (Undiscerned left(table); !left.empty() && taken.size() < widest_narrowed;) {
    const auto [column, bits_saved] = most_telling_column(left, taken, bits_per_class, job);
    if (bits_saved <= std::log2(double(table.width())) && taken.size() >= narrowest) break;
    taken.push_back(column);
    if (taken.size() > 1 && !is_quick(table, taken, widest_narrowed)) {
      taken.pop_back();
      break;
    }
    left = left.refined(taken.back());
  }
  std::ranges::sort(taken);
  return taken;
}

// Leaves in `question` only the columns to walk, and returns their table.
DecisionTable starting_table(Question& question, const LatticeOptions& options, Lattice& result,
                             Job& job) {
  if (!options.projection.empty()) {
    std::vector<bool> named(question.table.columns.size());
    for (const std::string& name : options.projection) {
      named[condition_column(question, name, "--projection")] = true;
    }
    std::erase_if(question.columns, [&](std::size_t column) { return !named[column]; });
  }
  DecisionTable table = make_decision_table(question.table, question.target, question.columns, job);
  const bool asked = options.all || options.count || !options.projection.empty();
  const Columns kept = asked ? all_columns(table.width()) : walkable_columns(table, job);
  std::vector<std::size_t> columns;
  for (std::uint32_t place = 0; place < table.width(); ++place) {
    const bool is_kept = std::ranges::binary_search(kept, place);
    (is_kept ? result.columns : result.left_out)
        .push_back(question.table.columns[question.columns[place]].name);
    if (is_kept) columns.push_back(question.columns[place]);
  }
  if (result.left_out.empty()) return table;
  job.notice(fmt::format(
      "the table is too large to walk whole, so the walk starts from the {} of its {} columns that "
      "tell the most; --projection names others, and --all takes every one",
      kept.size(), table.width()));
  question.columns = columns;
  return project(table, kept, job);
}

void add_rules(Lattice& result, const RuleList& found, const DecisionTable& table, Job& job) {
  job.begin("placing the rules", advice);
  const RuleList rules = best_rules(found, found.size(), text_order(result.vocabulary));
  const auto homes = rule_homes(rules, result.first_items, table, result.projections, job);
  for (std::size_t index = 0; index < rules.size(); ++index) {
    result.projections[homes[index]].news.rules.push_back(rules[index]);
  }
}

}  // namespace

void LatticeOptions::declare(Options& options) {
  question.declare_target(options);
  options.add({"min-support", "ROWS|SHARE", "Least count of a rule, such as 20 or 0.5%"},
              min_support);
  options.add({"min-confidence", "SHARE", "Least confidence of a rule"}, min_confidence);
  options.add({"max-length", "N", "Most conditions in a rule"}, max_length, 0);
  options.list({"projection", "COLS", "Start the walk from these columns"}, projection);
  options.flag("all", "Start from every column, however wide the table", all);
  options.add({"top", "N", "Show this many classes and rules of each projection"}, top, 0);
  options.flag("count", "Give only how many rules the whole walk has", count);
  question.declare_reading(options);
}

std::vector<Item> Lattice::items(const Projection& projection, const Projection::Class& one) const {
  std::vector<Item> items;
  items.reserve(one.codes.size());
  for (std::size_t at = 0; at < one.codes.size(); ++at) {
    items.push_back(first_items[projection.columns[at]] + one.codes[at]);
  }
  return items;
}

Lattice find_lattice(const Dataset& data, const LatticeOptions& options, Job& job) {
  if (data.sheet.basket_lines) throw InputError("lattice needs a table; baskets have no columns");
  Question question = prepare_question(data, options.question, job);
  Lattice result{.source = question.table.source,
                 .min_count = options.min_support.rows_of(question.table.total_weight),
                 .min_confidence = options.min_confidence,
                 .count_only = options.count};
  job.begin("choosing the columns to walk");
  const DecisionTable table = starting_table(question, options, result, job);
  for (const ColumnCuts& cuts : question.cut_points) {
    if (std::ranges::binary_search(question.columns, cuts.index)) result.cut_points.push_back(cuts);
  }

  // Classes are made of values, so taxonomies serve here only to name a target.
  Itemized itemized =
      itemize(question.table, {}, question.target, question.columns, question.cut_points);
  result.declarations.missing = options.question.table.cells.missing;
  define_target(result.declarations, question.target, question.table, question.taxonomies);
  result.declarations.forms = question.forms;
  result.vocabulary = std::move(itemized.vocabulary);
  std::exclusive_scan(table.values.begin(), table.values.end(),
                      std::back_inserter(result.first_items), Item{0});
  Query query{Goal::defaults, result.min_count, options.min_confidence};
  if (options.max_length) query.max_length = *options.max_length;
  if (options.count) {
    job.begin("counting the rules", "raise --min-support");
    result.rule_count = count_rules(itemized.rows, query, job).rules;
    return result;
  }

  job.begin("walking the lattice", advice);
  result.projections = walk(table, options.top.value_or(fewest_classes_kept), job);
  result.shown = options.top.value_or(
      std::clamp<std::size_t>(shown_in_all / result.projections.size(), 3, fewest_classes_kept));
  job.begin("finding the rules", "raise --min-support, or name fewer columns in --projection");
  RuleList rules;
  search(itemized.rows, query, job, [&](const RuleList& batch) {
    for (std::size_t index = 0; index < batch.size(); ++index) rules.push_back(batch[index]);
    return true;
  });
  result.rule_count = static_cast<Count>(rules.size());
  add_rules(result, rules, table, job);
  return result;
}

}  // namespace roughcut
