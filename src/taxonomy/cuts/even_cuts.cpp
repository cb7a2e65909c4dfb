#include "roughcut/taxonomy/cuts/even_cuts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

// Each point moves up to the next whole day, or to a shorter unit if the steps are short.
std::vector<double> date_steps(std::span<const double> times, double width, Count intervals) {
  const auto* unit =
      std::ranges::find_if(clock_units, [&](double length) { return length <= width; });
  const double length = unit == clock_units.end() ? clock_units.back() : *unit;
  std::vector<double> points;
  for (Count index = 1; index < intervals; ++index) {
    const double point = std::ceil((times.front() + double(index) * width) / length) * length;
    const double previous = points.empty() ? times.front() : points.back();
    if (point > previous && point <= times.back()) points.push_back(point);
  }
  return points;
}

}  // namespace

std::vector<double> quantile_points(const Table& table, const Column& column, Count intervals,
                                    double share_moved_for_roundness) {
  const std::span<const double> numbers = column.present_numbers();
  if (numbers.size() < 2) return {};
  std::vector<Count> rows_below(column.values + 1);
  for (Row row = 0; row < table.rows; ++row) rows_below[column.codes[row] + 1] += table.weight(row);
  rows_below.resize(numbers.size() + 1);
  std::partial_sum(rows_below.begin(), rows_below.end(), rows_below.begin());
  const double each = double(rows_below.back()) / double(intervals);

  std::vector<double> points;
  Code previous = 0;
  for (Count index = 1; index < intervals; ++index) {
    const double wanted = each * double(index);
    const auto miss = [&](Code at) { return std::abs(double(rows_below[at]) - wanted); };
    auto nearest =
        static_cast<Code>(std::lower_bound(rows_below.begin() + 1, rows_below.end() - 2, wanted) -
                          rows_below.begin());
    if (nearest > 1 && miss(nearest - 1) <= miss(nearest)) --nearest;
    if (nearest <= previous) continue;
    points.push_back(round_point(column, nearest, [&](Code at) {
      return at > previous && at < numbers.size() && miss(at) <= share_moved_for_roundness * each;
    }));
    previous = numbers_below(numbers, points.back());
  }
  return points;
}

std::vector<double> width_points(const Column& column, Count intervals) {
  std::span<const double> numbers = column.present_numbers();
  if (!numbers.empty() && std::isinf(numbers.front())) numbers = numbers.subspan(1);
  if (!numbers.empty() && std::isinf(numbers.back())) numbers = numbers.first(numbers.size() - 1);
  if (numbers.size() < 2) return {};
  const double width = numbers.back() / double(intervals) - numbers.front() / double(intervals);
  if (column.kind == Kind::date) return date_steps(numbers, width, intervals);
  // Rounded to this unit, all the steps together drift by less than a quarter of one.
  const double finest = width / (2 * double(intervals));
  if (!std::isnormal(finest)) return {};
  const int exponent = static_cast<int>(std::floor(std::log10(finest)));
  const double unit = std::pow(10.0, exponent);
  const double first = std::round((numbers.front() + width) / unit);
  const double step = std::round(width / unit);

  std::vector<double> points;
  for (Count index = 0; index + 1 < intervals; ++index) {
    const double point = decimal(first + double(index) * step, exponent);
    const double previous = points.empty() ? numbers.front() : points.back();
    if (point > previous && point <= numbers.back()) points.push_back(point);
  }
  return points;
}

}  // namespace roughcut
