#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Each item's place among the distinct items, from the smallest up.
struct Ranks {
  std::vector<Code> of_item;
  Code distinct = 0;
};

/// NaNs are equal, and come last. Both sort by radix, so the time follows the bytes.
Ranks ranks_of(std::span<const double> numbers);
Ranks ranks_of(std::span<const std::string_view> texts);

}  // namespace roughcut
