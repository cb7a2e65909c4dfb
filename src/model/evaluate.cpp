#include "roughcut/model/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/folds.hpp"
#include "roughcut/model/scorecard.hpp"
#include "roughcut/model/sheet_cells.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

/// A test file's labels, as places among the model's labels and then its own.
struct Truth {
  std::vector<std::string> names;
  std::vector<Code> labels;
  std::vector<Count> weights;  ///< 0 for a row that has no label.
};

/// Whether `target` is the COL=VALUE that the model was learned with.
bool repeats_split(const Feature& learned, const std::string& target) {
  if (!learned.split) return false;
  const std::string start = folded(learned.name + '=');
  const std::size_t sign = target.rfind('=');
  const std::string& value = learned.values[learned.split->label];
  if (folded(target) == folded(learned.name + '=' + value)) return true;
  // A number or a date has many spellings.
  const std::string typed = target.substr(sign + 1);
  if (folded(target.substr(0, sign + 1)) != start) return false;
  if (learned.split->kind != Kind::number) return learned.split->kind == Kind::date;
  return !parse_number(typed) || parse_number(typed) == parse_number(value);
}

Column read_target(const Model& model, const Sheet& test, const LearnOptions& options) {
  const Feature& learned = model.target;
  Strings names;
  for (const SheetColumn& column : test.columns) names.push_back(column.name);
  const bool names_value =
      options.target.find('=') != std::string::npos && !find_name(options.target, names);
  if (names_value && !repeats_split(learned, options.target)) {
    throw InputError(
        fmt::format("the model was not learned for {}; leave out --target, or name only the column",
                    in_quotes(options.target)));
  }
  const auto index = options.target.empty() || names_value
                         ? find_name(learned.name, names)
                         : test.column_index(options.target, "--target");
  if (!index) {
    throw InputError(fmt::format("{} has no column {} with the true labels; name it with --target",
                                 test.source, in_quotes(learned.name)));
  }
  return read_column(test, *index, with_missing_of(model, options.table.cells),
                     learned.split ? learned.split->kind : learned.kind);
}

Truth read_truth(const Model& model, const Sheet& test, const LearnOptions& options, Job& job) {
  const Column column = read_target(model, test, options);
  Truth truth{.names = model.target.values, .weights = read_weights(test, options.table)};
  if (truth.weights.empty()) truth.weights.assign(test.rows(), 1);
  std::vector<Code> places = cells_of(model.target, column).values;
  for (Code code = 0; code < column.values; ++code) {
    if (places[code] != FeatureCells::no_value || code == column.missing) continue;
    places[code] = static_cast<Code>(truth.names.size());
    truth.names.push_back(column.label(code));
  }
  if (truth.names.size() > 2 * max_labels) {
    throw InputError(fmt::format(
        "{}: column {} has {} values that the model never saw; name the true labels with --target",
        test.source, in_quotes(column.name), truth.names.size() - model.labels()));
  }
  if (truth.names.size() > model.labels()) {
    job.notice(fmt::format("labels that the model never saw count as errors, such as {}",
                           in_quotes(truth.names[model.labels()])));
  }

  const Count all = std::reduce(truth.weights.begin(), truth.weights.end());
  Count unlabelled = 0;
  truth.labels.reserve(test.rows());
  for (Row row = 0; row < test.rows(); ++row) {
    truth.labels.push_back(places[column.codes[row]]);
    if (column.codes[row] == column.missing) unlabelled += std::exchange(truth.weights[row], 0);
  }
  if (unlabelled == all) {
    throw InputError(
        fmt::format("{} has no row with a {} to test on", test.source, in_quotes(column.name)));
  }
  if (unlabelled > 0) {
    job.notice(fmt::format("rows with no {} are left out: {} of {}", in_quotes(column.name),
                           unlabelled, all));
  }
  return truth;
}

/// Each fold has its own copy of the table. The search for default rules uses all threads itself.
Count folds_at_once(const Table& table, Style style, const Job& job) {
  constexpr std::size_t most_cells = std::size_t{1} << 28;
  if (style == Style::validity) return 1;
  const std::size_t copies = most_cells / (table.rows * (table.columns.size() + 8));
  return static_cast<Count>(std::clamp<std::size_t>(copies, 1, job.threads()));
}

}  // namespace

void EvaluateOptions::declare(Options& options) {
  learn.declare(options);
  options.add({"folds", "N", "How many parts cross-validation deals the rows into"}, folds, 2);
  options.add({"seed", "N", "Another number gives other folds and other blanked cells"}, seed, 0);
}

Evaluation evaluate(const Dataset& data, const EvaluateOptions& options, Job& job) {
  const Training all = read_training(data, options.learn, job);
  if (all.table.total_weight < options.folds) {
    throw InputError(fmt::format("{} has too few rows for {} folds: {}; lower --folds",
                                 all.table.source, options.folds, all.table.total_weight));
  }
  std::vector<std::string> labels;
  labels.reserve(all.target.values);
  for (Code label = 0; label < all.target.values; ++label)
    labels.push_back(all.target.label(label));
  Scorecard scorecard(std::move(labels), options.seed);
  const Folds folds(all, options.folds, options.seed, job);

  std::vector<double> accuracies;
  const Count at_once = folds_at_once(all.table, options.learn.style, job);
  for (Count first = 0; first < options.folds; first += at_once) {
    std::vector<Model> models(std::min(at_once, options.folds - first));
    job.parallel_for(models.size(), [&](std::size_t index, std::size_t /*worker*/) {
      job.check();
      WeightedRows rest = folds.the_rest(first + Count(index));
      models[index] = learn(take_rows(data, all, rest.rows, std::move(rest.weights), job),
                            options.learn, job, /*announce=*/false);
    });
    job.begin("testing the models");
    for (const Model& model : models) {
      const WeightedRows held = folds.held_out(std::ssize(accuracies));
      const Table test = take_rows(all.table, held.rows, held.weights, job);
      std::vector<Code> truth(held.rows.size());
      std::ranges::transform(held.rows, truth.begin(),
                             [&](Row row) { return all.target.codes[row]; });
      accuracies.push_back(scorecard.add(model, {cells_of(model, test), truth, held.weights}, job));
    }
  }

  Evaluation result = scorecard.evaluation(job);
  result.source = all.table.source;
  result.target = all.target.name;
  result.style = options.learn.style;
  result.folds = options.folds;
  result.fold_accuracies = std::move(accuracies);
  return result;
}

Evaluation evaluate(const Model& model, const Sheet& test, const EvaluateOptions& options,
                    Job& job) {
  job.begin("testing the model");
  const Truth truth = read_truth(model, test, options.learn, job);
  const SheetCells cells(model, test, options.learn.table.cells, job);
  Scorecard scorecard(truth.names, options.seed);
  scorecard.add(model, {cells.cells(), truth.labels, truth.weights}, job);

  Evaluation result = scorecard.evaluation(job);
  result.source = test.source;
  result.target = model.target.name;
  result.style = model.style;
  return result;
}

}  // namespace roughcut
