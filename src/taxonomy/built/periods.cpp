#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>

#include "roughcut/table/dates.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

namespace chrono = std::chrono;

double seconds_at(chrono::year_month_day date) {
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) * seconds_per_day;
}

chrono::year_month_day date_at(double seconds) {
  return chrono::sys_days(chrono::days(static_cast<int>(std::floor(seconds / seconds_per_day))));
}

/// A spreadsheet would turn `2024-03` or `March 2024` into the first of that month.
std::string label_of(Period period, double start) {
  const chrono::year_month_day date = date_at(start);
  const int year = static_cast<int>(date.year());
  const auto month = static_cast<unsigned>(date.month());
  switch (period) {
    case Period::day:
      return format_date(start) + " *";
    case Period::month:
      return fmt::format("{:04}-{:02}-*", year, month);
    case Period::quarter:
      return fmt::format("{:04}-Q{}", year, (month + 2) / 3);
    case Period::year:
      return fmt::format("{:04}-*", year);
    case Period::decade:
      return fmt::format("{:04} to {:04}", year, year + 9);
    case Period::all:
      break;
  }
  return {};
}

Described describe_period(Period period, double seconds) {
  const Extent extent = extent_of(period, seconds);
  return {label_of(period, extent.from), extent};
}

void add(const Column& column, Code begin, Code end, std::uint32_t parent, Outline& outline) {
  if (end - begin == 1) {
    outline.draft.above[begin] = parent;
    return;
  }
  const std::vector<double>& times = column.numbers;
  Period period = Period::day;
  while (extent_of(period, times[begin]).below <= times[end - 1]) {
    period = static_cast<Period>(static_cast<int>(period) + 1);
  }
  std::uint32_t node = parent;
  if (period != Period::all) {
    node = outline.open(parent, end - begin, [&] { return describe_period(period, times[begin]); });
  }
  if (period == Period::day) {
    std::fill_n(outline.draft.above.begin() + begin, end - begin, node);
    return;
  }
  const auto shorter = static_cast<Period>(static_cast<int>(period) - 1);
  while (begin < end) {
    const double below = extent_of(shorter, times[begin]).below;
    const auto next = static_cast<Code>(
        std::lower_bound(times.begin() + begin + 1, times.begin() + end, below) - times.begin());
    add(column, begin, next, node, outline);
    begin = next;
  }
}

// A data frame can hold times that are outside the calendar. They stay under the root.
std::pair<Code, Code> codes_in_calendar(const Column& column) {
  const auto present = column.present_numbers();
  const auto first_from = [&](int year) {
    return static_cast<Code>(
        std::ranges::lower_bound(present, seconds_at(chrono::year(year) / 1 / 1)) -
        present.begin());
  };
  return {first_from(0), first_from(10'000)};
}

}  // namespace

Extent extent_of(Period period, double seconds) {
  const chrono::year_month_day date = date_at(seconds);
  const auto months = [](chrono::year_month first, int count) {
    return Extent{seconds_at(first / 1), seconds_at((first + chrono::months(count)) / 1)};
  };
  const int year = static_cast<int>(date.year());
  const int month = static_cast<int>(static_cast<unsigned>(date.month()));
  switch (period) {
    case Period::day:
      return {seconds_at(date), seconds_at(date) + seconds_per_day};
    case Period::month:
      return months(date.year() / month, 1);
    case Period::quarter:
      return months(date.year() / (month - (month - 1) % 3), 3);
    case Period::year:
      return months(date.year() / 1, 12);
    case Period::decade:
      return months(chrono::year(year - (year % 10 + 10) % 10) / 1, 120);
    case Period::all:
      break;
  }
  return {};
}

std::vector<std::optional<Described>> periods_of(const Column& column, Period period) {
  std::vector<std::optional<Described>> periods(column.values);
  const auto [begin, end] = codes_in_calendar(column);
  for (Code code = begin; code < end; ++code)
    periods[code] = describe_period(period, column.numbers[code]);
  return periods;
}

void outline_periods(const Column& column, Outline& outline) {
  const auto [begin, end] = codes_in_calendar(column);
  if (begin < end) add(column, begin, end, 0, outline);
}

}  // namespace roughcut
