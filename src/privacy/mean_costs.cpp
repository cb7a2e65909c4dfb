#include "roughcut/privacy/mean_costs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace roughcut {

bool MeanCosts::suits(const Column& column) {
  constexpr double largest = 1e150;
  const std::size_t recorded = column.present_numbers().size();
  return !column.numbers.empty() && recorded > 1 && std::abs(column.numbers[0]) < largest &&
         std::abs(column.numbers[recorded - 1]) < largest &&
         column.numbers[recorded - 1] - column.numbers[0] > 1 / largest;
}

MeanCosts::MeanCosts(const Column& column, std::span<const Count> cells, double share)
    : numbers_(column.numbers) {
  Sum all;
  for (Code value = 0; value < column.values; ++value) add(all, value, cells[value]);
  const auto recorded = static_cast<double>(all.recorded);
  const double mean = all.first + all.offsets / recorded;
  double squares = 0;
  for (Code value = 0; value < column.values; ++value) {
    if (value == column.missing) continue;
    squares += static_cast<double>(cells[value]) * std::pow(numbers_[value] - mean, 2);
  }
  deviation_ = std::sqrt(squares / recorded);
  cost_of_a_cell_ = share / static_cast<double>(all.recorded + all.blank);

  axes_.resize(column.missing ? 2 : 1, std::vector<float>(column.values));
  const double scale = std::sqrt(cost_of_a_cell_);
  for (Code value = 0; value < column.values; ++value) {
    if (value == column.missing) {
      // Further than its true cost, since a blank that is filled in is no longer what it was.
      axes_[1][value] = static_cast<float>(2 * scale);
    } else {
      axes_[0][value] = static_cast<float>((numbers_[value] - mean) / deviation_ * scale);
    }
  }

  constexpr double day = 86'400;
  if (column.kind == Kind::date) {
    const bool whole_days = std::ranges::all_of(
        numbers_, [](double time) { return std::isnan(time) || std::fmod(time, day) == 0; });
    date_step_ = whole_days ? day : 1;
  }
}

void MeanCosts::add(Sum& sum, Code value, Count weight) const {
  const double number = numbers_[value];
  if (std::isnan(number)) {
    sum.blank += weight;
    return;
  }
  if (sum.recorded == 0) sum.first = number;
  sum.offsets += static_cast<double>(weight) * (number - sum.first);
  sum.recorded += weight;
}

double MeanCosts::released(const Sum& sum) const {
  if (sum.blank > sum.recorded) return std::numeric_limits<double>::quiet_NaN();
  if (sum.offsets == 0) return sum.first;
  const double mean = sum.first + sum.offsets / static_cast<double>(sum.recorded);
  // Adding 0 turns -0 into 0.
  if (date_step_ > 0) return std::round(mean / date_step_) * date_step_ + 0.0;
  // The deviation alone will not do, since one outlier can make it larger than most values.
  const double of_spread = std::floor(std::log10(deviation_)) - 3;
  const double digit =
      std::clamp(std::floor(std::log10(std::abs(mean))) - 5, of_spread - 12, of_spread);
  const double power = std::pow(10, std::abs(digit));
  return (digit < 0 ? std::round(mean * power) / power : std::round(mean / power) * power) + 0.0;
}

double MeanCosts::cost(Code value, double released) const {
  const double number = numbers_[value];
  if (std::isnan(number) || std::isnan(released)) {
    return std::isnan(number) == std::isnan(released) ? 0 : cost_of_a_cell_;
  }
  return cost_of_a_cell_ * std::pow((number - released) / deviation_, 2);
}

}  // namespace roughcut
