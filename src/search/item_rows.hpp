#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "roughcut/job/fraction.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Something that a row matches or does not: a column's value, a taxonomy node, a basket's item.
using Item = std::uint32_t;
inline constexpr Item no_item = std::numeric_limits<Item>::max();

/// The search's view of tables and baskets alike: weighted rows, each a set of items.
struct ItemRows {
  /// For each item, the next more general one, which has a lower number, or `no_item`.
  std::vector<Item> parents;
  /// Every row's items, one row after another, each once. A row also matches their ancestors.
  std::vector<Item> items;
  std::vector<std::size_t> starts{0};
  std::vector<Count> weights;
  /// For each row, what it is an example of. From `conclusions` up, it is an example of nothing.
  std::vector<Code> decisions;
  Code conclusions = 1;

  [[nodiscard]] std::size_t size() const { return weights.size(); }
  std::span<const Item> operator[](std::size_t row) const {
    return std::span(items).subspan(starts[row], starts[row + 1] - starts[row]);
  }
  /// Ends the row whose items were appended since the last one.
  void end_row(Count weight, Code decision) {
    starts.push_back(items.size());
    weights.push_back(weight);
    decisions.push_back(decision);
  }
};

/// The rows' items and their ancestors, in all. One that two items of a row share counts twice.
inline std::size_t items_with_ancestors(const ItemRows& rows) {
  std::vector<std::uint32_t> levels(rows.parents.size());
  for (Item item = 0; item < levels.size(); ++item) {
    levels[item] = rows.parents[item] == no_item ? 1 : levels[rows.parents[item]] + 1;
  }
  std::size_t total = 0;
  for (const Item item : rows.items) total += levels[item];
  return total;
}

}  // namespace roughcut
