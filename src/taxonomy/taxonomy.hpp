#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/column.hpp"

namespace roughcut {

/// A place in a taxonomy. The leaves come first, and a leaf's number is its value's code.
using Node = std::uint32_t;

inline constexpr std::string_view root_label = "*";

/// A tree over the values of one column. Every inner node has a value under it, every node comes
/// before its parent, and the last node is the root, `*`.
class Taxonomy {
 public:
  /// `parents` and `labels` have an entry for each node; the root is its own parent.
  Taxonomy(Code leaves, std::vector<Node> parents, Strings labels);
  /// Every value right under the root.
  static Taxonomy flat(const Column& column);

  [[nodiscard]] Node size() const { return static_cast<Node>(parents_.size()); }
  [[nodiscard]] Code leaves() const { return leaves_; }
  [[nodiscard]] Node root() const { return size() - 1; }
  [[nodiscard]] bool is_leaf(Node node) const { return node < leaves_; }
  [[nodiscard]] Node parent(Node node) const { return parents_[node]; }
  [[nodiscard]] std::span<const Node> children(Node node) const;
  /// Levels below the root.
  [[nodiscard]] std::uint32_t depth(Node node) const { return depths_[node]; }
  /// How many values are at or under the node.
  [[nodiscard]] Code leaves_under(Node node) const { return leaves_under_[node]; }
  /// Those values, depth first, which keeps the ones under any node together.
  [[nodiscard]] std::vector<Code> values_under(Node node) const;
  [[nodiscard]] bool at_or_under(Node node, Node ancestor) const;
  [[nodiscard]] Node common_ancestor(Node a, Node b) const;

  /// For a leaf, the column's label.
  [[nodiscard]] std::string_view label(Node node) const { return labels_[node]; }
  /// The leaf stands for cells that hold an inner node's label: `x=* (exactly)`.
  [[nodiscard]] bool is_inner_label(Node node) const;
  /// The inner node with that label.
  [[nodiscard]] std::optional<Node> find_inner(std::string_view wanted) const;

 private:
  Code leaves_;
  std::vector<Node> parents_;
  Strings labels_;
  std::vector<std::uint32_t> depths_;
  std::vector<Code> leaves_under_;
  std::vector<std::uint32_t> child_starts_;
  std::vector<Node> children_;
  std::vector<Node> inner_by_label_;
};

}  // namespace roughcut
