#include "roughcut/taxonomy/cuts/round_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace roughcut {
namespace {

constexpr int round_digits = 3;
constexpr int most_digits = std::numeric_limits<double>::digits10;

int magnitude(double number) {
  return static_cast<int>(std::floor(std::log10(std::abs(number))));
}

double to_digits(double number, int digits) {
  const int exponent = magnitude(number) + 1 - digits;
  return decimal(std::round(number / std::pow(10.0, exponent)), exponent);
}

// The point in (low, high] that is a multiple of the largest of ... 100, 50, 10, 5, 1, 0.5 ...,
// and of those the nearest to the middle.
double roundest_between(double low, double high) {
  if (low < 0 && high >= 0) return 0;
  if (std::isinf(low)) return high;
  if (std::isinf(high)) high = 2 * low + 1;
  const double middle = low / 2 + high / 2;
  const int largest = magnitude(std::max(std::abs(low), std::abs(high)));
  for (int exponent = largest; exponent > largest - most_digits; --exponent) {
    for (const double step : {10.0, 5.0, 1.0}) {
      const double nearest = std::round(middle / (step * std::pow(10.0, exponent)));
      for (const double multiple : {nearest, nearest + 1}) {
        const double point = decimal(multiple * step, exponent);
        if (point > low && point <= high) return point;
      }
    }
  }
  return high;
}

// The start and the end of the year, month, day, hour, minute and second that hold the time.
std::vector<std::array<double, 2>> periods_around(double time) {
  using namespace std::chrono;
  const year_month_day date(sys_days(days(std::llround(std::floor(time / seconds_per_day)))));
  const auto start_of = [](year_month month) {
    return double(sys_days(month / 1).time_since_epoch().count()) * seconds_per_day;
  };
  const year_month first = date.year() / January;
  const year_month own = date.year() / date.month();
  std::vector<std::array<double, 2>> periods{{start_of(first), start_of(first + years(1))},
                                             {start_of(own), start_of(own + months(1))}};
  for (const double length : clock_units) {
    const double start = std::floor(time / length) * length;
    periods.push_back({start, start + length});
  }
  return periods;
}

double round_date(std::span<const double> times, Code below,
                  const std::function<bool(Code)>& will_do) {
  const double high = times[below];
  for (const auto [start, end] : periods_around(high)) {
    if (start > times[below - 1]) return start;
    const double nearest = high - start <= end - high ? start : end;
    if (will_do(numbers_below(times, nearest))) return nearest;
  }
  return high;
}

}  // namespace

Code numbers_below(std::span<const double> numbers, double point) {
  return static_cast<Code>(std::ranges::lower_bound(numbers, point) - numbers.begin());
}

double decimal(double multiple, int exponent) {
  if (multiple == 0) return 0;
  return std::strtod(fmt::format("{:.0f}e{}", multiple, exponent).c_str(), nullptr);
}

double round_point(const Column& column, Code below, const std::function<bool(Code)>& will_do) {
  const std::span<const double> numbers = column.present_numbers();
  if (column.kind == Kind::date) return round_date(numbers, below, will_do);
  const double exact = roundest_between(numbers[below - 1], numbers[below]);
  if (exact == 0 || to_digits(exact, round_digits) == exact) return exact;
  if (will_do(numbers_below(numbers, 0))) return 0;
  for (int digits = 1; digits < most_digits; ++digits) {
    const double point = to_digits(exact, digits);
    if (point == exact) break;
    if (will_do(numbers_below(numbers, point))) return point;
  }
  return exact;
}

}  // namespace roughcut
