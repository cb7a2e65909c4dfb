#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/priced_columns.hpp"
#include "roughcut/rules/conditions.hpp"

namespace roughcut {

/// One choice in a cut: whether to show a node's children, all together, in place of the node. In
/// baskets, each top-level node also has a gate of its own, which drops it if closed.
using Gate = std::uint32_t;
inline constexpr Gate no_gate = ~Gate{0};

/// For each gate, whether it is open. The parent of an open gate is open.
using Cut = std::vector<bool>;

/// For each known column, the node that each node is released as: itself if it is on or above the
/// cut, and the root if it is dropped.
using RisenNodes = std::vector<std::vector<Node>>;

/// All cuts of the known columns' taxonomies, and their losses.
struct Gates {
  Gates(const Vocabulary& vocabulary, std::span<const Item> item_parents,
        std::span<const PricedColumn> columns, bool baskets);

  std::vector<Gate> of_item;  ///< The gate that shows each item; `no_gate` if it is in no row.
  std::vector<Gate> parents;  ///< Each has a lower number than its children.
  std::vector<double> gains;  ///< The loss that opening a gate saves.
  std::vector<bool> barred;   ///< It would show a label that must never be released.
  double closed_loss = 0;

  [[nodiscard]] Gate size() const { return static_cast<Gate>(parents.size()); }
  [[nodiscard]] double loss(const Cut& cut) const;
  /// For each item, itself or the ancestor that stands for it; `no_item` for the root.
  [[nodiscard]] std::vector<Item> shown_as(const Cut& cut,
                                           std::span<const Item> item_parents) const;
};

RisenNodes risen_nodes(std::span<const Item> shown_as, const Vocabulary& vocabulary,
                       std::span<const PricedColumn> columns);

}  // namespace roughcut
