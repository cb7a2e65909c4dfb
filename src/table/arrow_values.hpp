#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// An Arrow type whose values all have one size. Such a column is first given a dictionary of raw
/// bytes, so that each distinct value is converted once.
struct FixedWidthType {
  std::size_t bytes = 0;
  /// Replaces the raw bytes in the column's `texts`, where null is empty, by cells.
  std::function<void(SheetColumn&)> convert;
  /// For numbers: appends those in a run of raw values. False if a double cannot hold one.
  std::function<bool(std::string_view, std::vector<double>&)> append_numbers;
  bool is_whole = false;
};

/// The type for a format string of the Arrow C data interface, if it is of this sort.
std::optional<FixedWidthType> fixed_width_type(std::string_view format);

/// Spells the cells of a binary column in hexadecimal, unless they are all text.
void spell_binary(SheetColumn& column);

/// The double that has the float's shortest spelling: 0.1f gives 0.1, as it would through a file.
double widened(float number);

}  // namespace roughcut
