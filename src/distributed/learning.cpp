#include "roughcut/distributed/learning.hpp"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <random>

#include "roughcut/distributed/notation.hpp"
#include "roughcut/model/assemble.hpp"
#include "roughcut/model/matching/point_totals.hpp"
#include "roughcut/model/sheet_cells.hpp"
#include "roughcut/model/validity.hpp"
#include "roughcut/model/writing.hpp"
#include "roughcut/table/classes.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/target.hpp"

namespace roughcut::distributed {
namespace {

bool is_word(std::string_view cell) {
  cell = trimmed(cell);
  return !is_missing_cell(cell) && !parse_written_number(cell) &&
         !parse_date(cell, DateOrder::day_first) && !parse_date(cell, DateOrder::month_first);
}

}  // namespace

Rows sample_of(const Rows& part, double share) {
  std::mt19937_64 random(seed_of(part));
  const boost::random::binomial_distribution<Count> of_one(1, share);
  std::vector<Row> rows;
  std::vector<Count> weights;
  for (Row row = 0; row < part.size(); ++row) {
    const Count kept = part.weight(row) == 1 ? of_one(random)
                                             : boost::random::binomial_distribution<Count>(
                                                   part.weight(row), share)(random);
    if (kept == 0) continue;
    rows.push_back(row);
    weights.push_back(kept);
  }
  Rows sample = taken(part, rows);
  if (!part.weights.empty()) sample.weights = std::move(weights);
  return sample;
}

Rows telling_rows(const Rows& part, const std::string& target) {
  const std::string name = target_column_name(target, part.sheet.names());
  const std::span<const Code> labels =
      part.sheet.columns[part.sheet.column_index(name, "--target")].codes;
  std::vector<Row> rows = classes_of({&labels, 1}, part.size()).first_rows;
  // That many are enough to show that there are too many.
  rows.resize(std::min<std::size_t>(rows.size(), std::size_t{10} * max_labels));
  for (const SheetColumn& column : part.sheet.columns) {
    for (Code entry = 0; column.stored_as == Kind::text && entry < column.texts.size(); ++entry) {
      if (!is_word(column.texts[entry])) continue;
      rows.push_back(
          static_cast<Row>(std::ranges::find(column.codes, entry) - column.codes.begin()));
      break;
    }
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  Rows telling = taken(part, rows);
  telling.weights.clear();
  return telling;
}

Fitted fit(Rows rows, Hierarchies hierarchies, LearnOptions options, double share, Job& job) {
  if (std::optional<Support>& support = options.limits.min_support; support && !support->share) {
    support->rows = std::llround(static_cast<double>(support->rows) * share);
  }
  const Dataset data = as_dataset(std::move(rows), std::move(hierarchies), options.table);
  const Training training = read_training(data, options, job);
  Fitted fitted{learn(training, options, job)};
  if (share < 1) fitted.cells = agreed_notation(fitted.model, data.sheet, options.table.cells);
  return fitted;
}

std::vector<Count> count_rules_in(const Model& model, const Rows& part, const CellOptions& cells,
                                  Job& job) {
  std::vector<Code> unreadable;
  const Column target =
      read_feature(model, model.target, part.sheet,
                   part.sheet.column_index(model.target.name, "--target"), cells, &unreadable);
  const std::vector<Code> label_of = cells_of(model.target, target).values;
  std::vector<Code> labels(part.size());
  std::vector<Count> weights(part.size());
  for (Row row = 0; row < part.size(); ++row) {
    if (label_of[target.codes[row]] == FeatureCells::no_value) continue;
    labels[row] = label_of[target.codes[row]];
    weights[row] = part.weight(row);
  }
  const SheetCells features(model, part.sheet, cells, job);
  std::vector<Count> counts;
  for (const LabelCounts& of_label :
       count_rule_rows(model, features.cells(), labels, weights, job)) {
    counts.insert(counts.end(), {of_label.covered, of_label.decided});
  }
  if (model.style != Style::points) return counts;
  const std::vector<Count> totals = count_totals(model, features.cells(), labels, weights, job);
  counts.insert(counts.end(), totals.begin(), totals.end());
  return counts;
}

bool settle_counts(Model& model, std::span<const Count> counts, const LearnOptions& options) {
  const std::size_t of_rules = 2 * model.rules.size() * model.labels();
  if (model.style == Style::points) set_totals(model, counts.subspan(of_rules));
  std::vector<LabelCounts> all;
  for (std::size_t at = 0; at < of_rules; at += 2) {
    all.push_back({counts[at], counts[at + 1]});
  }
  set_counts(model, all);
  // The last rule covers every row.
  std::ranges::transform(std::span(all).last(model.labels()), model.label_counts.begin(),
                         &LabelCounts::covered);
  if (model.style != Style::validity) return true;
  const std::vector<ModelRule> counted = model.rules;
  rank_by_validity(model.rules, options);
  return model.rules == counted;
}

}  // namespace roughcut::distributed
