#include "roughcut/model/whole_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/model/keyed_rows.hpp"

namespace roughcut {
namespace {

/// The share of all weight that may pass from the heaviest rows to others, times the root of the
/// effective rows: the bias shrinks as sampling error does.
constexpr double trimmed_per_error = 4;
constexpr double most_repeated_share = 0.02;

/// The largest number up to `high` that `fits`, if all below it do.
template <typename Fits>
double largest_fitting(double high, Fits fits) {
  constexpr int halvings = 50;
  if (fits(high)) return high;
  double low = 0;
  for (int step = 0; step < halvings; ++step) {
    const double middle = (low + high) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

/// The scale at which the weights, each at most `cap`, add up to `total`.
double scale_to_reach(std::vector<double> weights, double total, double cap) {
  std::ranges::sort(weights);
  std::vector<double> sums(weights.size());
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  std::size_t last = weights.size() - 1;
  for (; last > 0 && weights[last] * total > cap * sums[last]; --last) total -= cap;
  return total / sums[last];
}

}  // namespace

std::vector<double> relative_weights(const Sheet& sheet, const TableOptions& options,
                                     WeightMeaning stated) {
  std::vector<double> weights = sampling_weights(sheet, options, stated);
  const double largest = weights.empty() ? 1 : std::ranges::max(weights);
  for (double& weight : weights) weight /= largest;
  return weights;
}

Count effective_rows(std::span<const double> weights) {
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    sum += weight;
    squares += weight * weight;
  }
  return squares == 0 ? 0 : std::llround(sum * sum / squares);
}

std::vector<double> chances_of_draw(std::span<const double> weights, const Column& labels) {
  std::vector<std::vector<double>> by_label(labels.values);
  for (Row row = 0; row < weights.size(); ++row) {
    if (weights[row] > 0) by_label[labels.codes[row]].push_back(weights[row]);
  }
  const double sum = std::reduce(weights.begin(), weights.end());
  const auto rows = static_cast<double>(effective_rows(weights));
  const double scale = largest_fitting(rows / sum, [&](double tried) {
    double trimmed = 0;
    double repeated = 0;
    for (const std::vector<double>& own : by_label) {
      for (const double weight : own) trimmed += std::max(weight * tried - 1, 0.0);
      repeated += std::max(tried * std::reduce(own.begin(), own.end()) - double(own.size()), 0.0);
    }
    return trimmed <= tried * sum * trimmed_per_error / std::sqrt(rows) &&
           repeated <= tried * sum * most_repeated_share;
  });
  std::vector<double> scales(labels.values);
  std::vector<double> caps(labels.values);
  for (Code label = 0; label < labels.values; ++label) {
    const std::vector<double>& own = by_label[label];
    if (own.empty()) continue;
    const double share = scale * std::reduce(own.begin(), own.end());
    caps[label] = std::max(1.0, share / static_cast<double>(own.size()));
    scales[label] = scale_to_reach(own, share, caps[label]);
  }
  std::vector<double> chances(weights.size());
  for (Row row = 0; row < weights.size(); ++row)
    chances[row] = std::min(weights[row] * scales[labels.codes[row]], caps[labels.codes[row]]);
  return chances;
}

// Systematic sampling: along the rows, one is counted at every step of weight.
std::vector<Count> whole_weights(std::span<const double> weights, Count total, const Table& table,
                                 const Column& labels, Job& job) {
  const std::vector<std::vector<Row>> by_label = rows_by_label_and_cells(labels, table, 0, job);
  double sum = 0;
  for (const std::vector<Row>& rows : by_label) {
    for (const Row row : rows) sum += weights[row];
  }
  std::vector<Count> whole(weights.size());
  for (const std::vector<Row>& rows : by_label) {
    double passed = 0;
    Count counted = 0;
    for (const Row row : rows) {
      passed += weights[row] / sum * static_cast<double>(total);
      counted += whole[row] = std::llround(passed) - counted;
    }
    if (counted == 0 && passed > 0)
      whole[std::ranges::max(rows, {}, [&](Row row) { return weights[row]; })] = 1;
  }
  return whole;
}

}  // namespace roughcut
