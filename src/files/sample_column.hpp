#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "roughcut/files/header_row.hpp"

namespace roughcut {

/// A word that data has in place of a number: `unknown`, `*`.
bool is_stand_in(std::string_view cell);
bool is_number_or_date(std::string_view cell);

/// What a table's first rows show of one column. It refers to those rows.
struct SampleColumn {
  std::set<std::string_view> values;
  std::size_t filled = 0;
  std::size_t numerals = 0;  ///< The filled cells that are numbers or dates.

  [[nodiscard]] bool holds_numerals() const { return filled > 0 && numerals == filled; }
  /// Its values repeat so much that a row would seldom bring a new one.
  [[nodiscard]] bool holds_categories() const { return filled > 0 && 4 * values.size() <= filled; }
};

std::vector<SampleColumn> sample_columns(std::span<const SampleRow> rows, std::size_t width);

}  // namespace roughcut
