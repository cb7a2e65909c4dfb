#pragma once

#include <cstddef>
#include <span>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Where one of a file's first baskets stood.
struct BasketLine {
  std::size_t line = 0;
  Row end = 0;  ///< Of its rows in the sheet.
  bool after_blank = false;
};

/// How many baskets `last_title_line` looks at.
constexpr std::size_t top_baskets = 12;

/// Baskets have no header, so a title or a row of names at the top of a sheet with `basket_lines`
/// was read as one. Returns the last line of those, or 0.
///
/// Such a line has only cells that occur nowhere below. So may a true basket, so it must also be
/// set off by a blank line and read unlike the items, or be names such as `item 1, item 2`. With
/// half of that evidence it throws InputError, since it could be either, and calls a line a `unit`.
std::size_t last_title_line(const Sheet& sheet, std::span<const BasketLine> top,
                            std::string_view unit);

}  // namespace roughcut
