#include "roughcut/privacy/local/halving.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <functional>

#include "roughcut/privacy/local/borders.hpp"

namespace roughcut::local {

namespace {

/// As `border_worths`, for a column of means. `values` has each bin's.
std::vector<double> worths_of_means(std::span<const Bin> bins, std::span<const Code> values,
                                    const MeanCosts& means) {
  std::vector<double> worths(bins.size());
  for (const std::vector<float>& axis : means.axes()) {
    double rows = 0;
    double sum = 0;
    for (std::size_t at = 0; at < bins.size(); ++at) {
      rows += bins[at].weight;
      sum += bins[at].weight * axis[values[at]];
    }
    double before = 0;
    double offset = 0;
    for (std::size_t at = 1; at < bins.size(); ++at) {
      before += bins[at - 1].weight;
      offset += bins[at - 1].weight * (axis[values[at - 1]] - sum / rows);
      if (std::min(before, rows - before) < least_side * rows) continue;
      worths[at] += offset * offset * rows / (before * (rows - before)) / 2;
    }
  }
  return worths;
}

}  // namespace

std::vector<Border> best_borders(const Source& source, std::span<const Row> sample, double noise,
                                 Random& random) {
  constexpr std::size_t borders_tried = 8;
  std::vector<Border> borders;
  std::vector<hwy::K32V32> values(sample.size());
  std::vector<Bin> bins;
  std::vector<Code> ranks;
  std::vector<Code> codes;
  for (std::size_t index = 0; index < source.problem().columns.size(); ++index) {
    const GroupingColumn& column = source.problem().columns[index];
    if (column.holds_secrets) continue;
    for (std::size_t at = 0; at < sample.size(); ++at) {
      values[at] = {.value = column.codes[sample[at]], .key = source.rank(index, sample[at])};
    }
    hwy::VQSort(values.data(), values.size(), hwy::SortAscending());
    bins.assign(1, {.weight = 1});
    ranks.assign(1, 0);
    codes.assign(1, values[0].value);
    for (std::size_t at = 1; at < values.size(); ++at) {
      if (values[at].key != values[at - 1].key) {
        bins.push_back({.gap = gap_between(values[at - 1].value, values[at].value, *column.taxonomy,
                                           *column.costs)});
        ranks.push_back(values[at].key);
        codes.push_back(values[at].value);
      }
      ++bins.back().weight;
    }
    const std::vector<double> worths =
        column.means ? worths_of_means(bins, codes, *column.means) : border_worths(bins);
    const auto best = std::ranges::max_element(worths);
    const double worth = *best * (1 - noise * random.share());
    if (worth > 0) borders.push_back({worth, index, ranks[best - worths.begin()]});
  }
  std::ranges::stable_sort(borders, std::greater{}, &Border::worth);
  borders.resize(std::min(borders.size(), borders_tried));
  return borders;
}

}  // namespace roughcut::local
