#include "roughcut/findings/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/rules/condition_codes.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

// Cases that have their weights, and nothing else yet.
Cases weighed_cases(const Sheet& sheet, const CaseOptions& options) {
  Cases cases{.source = sheet.source, .size = sheet.rows()};
  if (options.table.weight.empty()) {
    if (options.weight_is != WeightMeaning::automatic)
      throw InputError("--weight-is needs --weight");
    return cases;
  }
  cases.weights = sampling_weights(sheet, options.table, options.weight_is);
  cases.sampled = !cases.weights.empty();
  if (!cases.sampled) {
    const std::vector<Count> counts = read_weights(sheet, options.table);
    cases.weights.assign(counts.begin(), counts.end());
  }
  return cases;
}

Cases basket_cases(const Dataset& data, const CaseOptions& options, Job& job) {
  if (options.weight_is == WeightMeaning::sampling) {
    throw InputError("the weight of a basket can only be a count; leave out --weight-is");
  }
  Baskets baskets = read_baskets(data.sheet, options.baskets, options.table, job);
  Cases cases{.source = baskets.source,
              .size = baskets.size(),
              .taxonomies = {given_taxonomy(data, baskets)},
              .weights = {baskets.weights.begin(), baskets.weights.end()}};
  cases.baskets = std::move(baskets);
  return cases;
}

// What the rules ask of a column, from the least to the most.
enum class ColumnUse { labels, bounds, mean };

std::map<std::size_t, ColumnUse> column_uses(const RuleSet& rules, bool with_conclusions,
                                             const Sheet& sheet) {
  const Strings names = sheet.names();
  std::map<std::size_t, ColumnUse> uses;
  std::map<std::string, std::size_t> indexes;
  const auto add = [&](const Condition& condition, const std::string& place) {
    const auto [index, is_new] = indexes.try_emplace(condition.column);
    if (is_new) index->second = column_of(condition, names, sheet.source, place);
    ColumnUse& use = uses[index->second];
    if (condition.form == Condition::Form::range) use = std::max(use, ColumnUse::bounds);
    if (condition.form == Condition::Form::mean) use = ColumnUse::mean;
  };
  for (std::size_t at = 0; at < rules.rules.size(); ++at) {
    const std::string place = rules.place(at);
    for_each_condition(rules.rules[at], [&](const Condition& each) { add(each, place); });
    if (!with_conclusions) continue;
    for (const Condition& part : rules.rules[at].subject()) add(part, place);
  }
  for (const Condition& part : with_conclusions ? rules.among : Conditions()) {
    add(part, rules.source + ", AMONG");
  }
  return uses;
}

}  // namespace

void CaseOptions::declare(Options& options) {
  table.declare(options);
  options.choice({"weight-is", "",
                  "Whether a weight counts rows, or is a survey's: then each line is one "
                  "observation. Fractions mean a survey"},
                 weight_is, {"auto", "count", "sampling"});
  baskets.declare(options);
}

double Cases::weight(const RowSet& rows) const {
  if (weights.empty()) return static_cast<double>(rows.size());
  double sum = 0;
  rows.for_each([&](Row row) { sum += weights[row]; });
  return sum;
}

RowSet Cases::present() const {
  if (weights.empty()) return RowSet::all(size);
  return RowSet::where(size, [&](Row row) { return weights[row] > 0; });
}

Cases read_cases(const Dataset& data, const CaseOptions& options, Job& job) {
  if (holds_baskets(data.sheet, options.baskets)) return basket_cases(data, options, job);
  Cases cases = weighed_cases(data.sheet, options);
  TableOptions reading = options.table;
  if (cases.sampled) reading.ignore.push_back(std::exchange(reading.weight, ""));
  cases.table = read_table(data.sheet, reading, job);
  if (!cases.sampled) std::erase(cases.weights, 0);  // As the table has done.
  cases.size = cases.table.rows;
  cases.taxonomies = given_taxonomies(data, cases.table);
  return cases;
}

Cases read_cases_for(const RuleSet& rules, bool with_conclusions, const Dataset& data,
                     const CaseOptions& options, Job& job) {
  const Sheet& sheet = data.sheet;
  CaseOptions reading = options;
  std::vector<std::string>& missing = reading.table.cells.missing;
  missing.insert(missing.end(), rules.missing.begin(), rules.missing.end());
  if (holds_baskets(sheet, options.baskets)) return basket_cases(data, reading, job);
  if (sheet.rows() == 0) throw InputError(fmt::format("{} is empty: it has no rows", sheet.source));

  Cases cases = weighed_cases(sheet, reading);
  cases.table = {.source = sheet.source, .rows = sheet.rows()};
  CellOptions cells = reading.table.cells;
  for (const auto& [index, use] : column_uses(rules, with_conclusions, sheet)) {
    job.check();
    const ColumnForm form = form_of(rules, sheet.columns[index].name);
    cells.earlier = form.conventions;
    std::optional<Kind> kind;
    if (form.is_text) kind = Kind::text;
    if (use == ColumnUse::mean || form.unit == Unit::duration) kind = Kind::number;
    cases.table.columns.push_back(use == ColumnUse::labels && !kind
                                      ? read_labels(sheet, index, cells)
                                      : read_column(sheet, index, cells, kind));
    refuse_other_scale(rules, cases.table.columns.back(), sheet.source);
  }
  cases.taxonomies = given_taxonomies(data, cases.table);
  return cases;
}

std::vector<std::vector<Row>> baskets_of_items(const Baskets& baskets) {
  std::vector<std::vector<Row>> lists(baskets.items.values);
  for (Row basket = 0; basket < baskets.size(); ++basket) {
    for (const Code item : baskets[basket]) lists[item].push_back(basket);
  }
  return lists;
}

}  // namespace roughcut
