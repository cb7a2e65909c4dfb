#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <vector>

#include "roughcut/search/item_index.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// Rules for one conclusion, as a trie of their items. None may specialize another.
class GeneralRules {
 public:
  explicit GeneralRules(const ItemIndex& index) : index_(index) {}

  /// Whether one of them is at least as general as `rule`.
  bool generalize(const RuleView& rule);
  /// A rule for another conclusion takes the place of all.
  void add(const RuleView& rule);

 private:
  struct Node {
    /// A bit for each of its edges' items, modulo 64. It saves most lookups, and is zero where a
    /// rule ends.
    Word edge_bits = 0;
    std::uint32_t number = 0;
  };

  [[nodiscard]] bool holds_subset(const Node& node, std::span<const Item> items) const;

  const ItemIndex& index_;
  std::optional<Code> conclusion_;
  Node root_;
  boost::unordered_flat_map<std::uint64_t, Node> edges_;
  std::vector<Item> with_ancestors_;
};

}  // namespace roughcut
