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
};

/// Gives the cells that are one value one text. They are so if they have one `plain_form`; and,
/// with `merge_numerals`, if they are one number or date and the column is not one of codes. Beside
/// a code such as V08, 250.1 and 250.10 are codes too; beside a word they are one number.
Words read_words(std::vector<std::string_view>& cells, const Notation& notation,
                 bool merge_numerals);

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
