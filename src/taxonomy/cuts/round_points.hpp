#pragma once

#include <array>
#include <functional>
#include <span>

#include "roughcut/table/column.hpp"
#include "roughcut/table/dates.hpp"

namespace roughcut {

/// A day, an hour, a minute and a second.
inline constexpr std::array<double, 4> clock_units{seconds_per_day, 3600, 60, 1};

/// How many of `numbers` are below `point`.
Code numbers_below(std::span<const double> numbers, double point);

/// `multiple` x 10^`exponent`, as the double that reading those digits would give.
double decimal(double multiple, int exponent);

/// The roundest point that has exactly `below` of the column's values under it, and some above.
///
/// Among dense numbers that can take many digits. Past three, a rounder point nearby is taken if
/// `will_do` accepts how many values are under that one. A date is the start of the longest of a
/// year, month, day, hour, minute and second that lies in the gap or will do.
double round_point(const Column& column, Code below, const std::function<bool(Code)>& will_do);

}  // namespace roughcut
