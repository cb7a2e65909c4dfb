#include "roughcut/model/evaluation/truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/cells.hpp"
#include "roughcut/model/one_against_rest.hpp"
#include "roughcut/model/whole_weights.hpp"
#include "roughcut/model/writing.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/target.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

namespace roughcut {
namespace {

/// Whether `target` is the COL=VALUE that the model was learned with. A number, a date or a range
/// has many spellings, so it is read as these rows are.
bool repeats_split(const Feature& learned, const std::string& target, const Sheet& test,
                   const CellOptions& cells) {
  if (!learned.split) return false;
  const Split& split = *learned.split;
  const std::string& value = learned.values[split.label];
  if (folded(target) == folded(learned.name + '=' + value)) return true;
  if (folded(target) == folded(learned.name + value)) return true;
  const Strings names = test.names();
  const auto index = find_name(learned.name, names);
  if (!index || find_name(target_column_name(target, names), names) != index) return false;
  const Table table{.source = test.source,
                    .columns = {read_labels(test, *index, cells)},
                    .nominal = {false},
                    .rows = test.rows()};
  const Target typed = find_target({target}, table, Taxonomies(1), Absent::allowed);
  if (const auto& patterns = typed.conclusions[0].patterns;
      !patterns.empty() && !split.pattern.empty()) {
    const auto own =
        ValuePattern::parse(split.pattern, static_cast<ValuePattern::Scale>(split.scale));
    const auto other = ValuePattern::parse(patterns[0].value, table.columns[0]);
    const auto ends = [](const ValuePattern& one) {
      return std::tie(one.from, one.below, one.first, one.last);
    };
    return own && other && ends(*own) == ends(*other);
  }
  return std::ranges::equal(
      labels_of(split, table.columns[0]), typed.codes[0],
      [&](Code label, bool is_typed) { return (label == split.label) == is_typed; });
}

Column read_target(const Model& model, const Sheet& test, const LearnOptions& options) {
  const Feature& learned = model.target;
  const Strings names = test.names();
  const bool names_value =
      options.target.find_first_of("=<>") != std::string::npos && !find_name(options.target, names);
  if (names_value && !repeats_split(learned, options.target, test, options.table.cells)) {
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
  return read_feature(model, learned, test, *index, options.table.cells);
}

}  // namespace

Truth read_truth(const Model& model, const Sheet& test, const LearnOptions& options, Job& job) {
  const Column column = read_target(model, test, options);
  Truth truth{.names = model.target.values};
  const std::vector<double> fractions = relative_weights(test, options.table, options.weight_is);
  truth.weights = fractions.empty() ? read_weights(test, options.table)
                                    : whole_weights(fractions, Count(test.rows()), {}, column, job);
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

}  // namespace roughcut
