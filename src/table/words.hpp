#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "roughcut/table/notation.hpp"
#include "roughcut/table/ranks.hpp"

namespace roughcut {

/// What the cells of a text column mean, beyond their bytes.
struct Words {
  /// Some of the cells, each with another form of it, as in Column::aliases.
  std::vector<std::pair<std::string, Code>> aliases;
  char decimal_mark = '.';
  DateOrder date_order = DateOrder::unknown;
  std::vector<double> dates;  ///< As Reading::values, if the numerals are dates.
};

/// What becomes of the numbers and dates among words.
enum class Numerals {
  merged,  ///< Equal ones are one value, unless a code such as V08 stands beside them.
  apart,   ///< Each spelling is a value, which `find` also finds by its number or date.
  codes,   ///< Each spelling is a value, and nothing more.
};

/// Gives the cells that are one value one text, such as those with one `plain_form`.
Words read_words(std::vector<std::string_view>& cells, const Notation& notation, Numerals wanted);

/// For each value, the cell with its shortest spelling: a choice that no row's place can sway.
template <typename Spelling>
std::vector<Code> shortest_cells(const Ranks& ranks, Spelling spelling) {
  constexpr Code none = ~Code{0};
  const auto key = [&](Code cell) { return std::pair(spelling(cell).size(), spelling(cell)); };
  std::vector<Code> chosen(ranks.distinct, none);
  for (Code cell = 0; cell < ranks.of_item.size(); ++cell) {
    Code& best = chosen[ranks.of_item[cell]];
    if (best == none || key(cell) < key(best)) best = cell;
  }
  return chosen;
}

}  // namespace roughcut
