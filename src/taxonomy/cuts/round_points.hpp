#pragma once

#include <functional>
#include <span>

#include "roughcut/table/column.hpp"

namespace roughcut {

/// A number column's distinct numbers, in increasing order and without the missing value.
inline std::span<const double> known_numbers(const Column& column) {
  return std::span(column.numbers).first(column.values - (column.missing ? 1 : 0));
}

/// How many of `numbers` are below `point`.
Code numbers_below(std::span<const double> numbers, double point);

/// `multiple` x 10^`exponent`, as the double that reading those digits would give.
double decimal(double multiple, int exponent);

/// The roundest point that has exactly `below` of `numbers` under it, for 0 < below < size.
///
/// Among dense numbers that can take many digits. Past three, a rounder point nearby is taken if
/// `will_do` accepts how many numbers are under that one.
double round_point(std::span<const double> numbers, Code below,
                   const std::function<bool(Code)>& will_do);

}  // namespace roughcut
