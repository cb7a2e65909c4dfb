#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "roughcut/search/item_index.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// The minimal rules found so far for the current conclusion, as a trie of their items.
class GeneralRules {
 public:
  explicit GeneralRules(const ItemIndex& index) : index_(index) {}

  /// Adds the rule, unless one that is at least as general is known.
  bool add_if_minimal(const RuleView& rule);

 private:
  using TrieNode = std::uint32_t;

  [[nodiscard]] bool holds_subset(TrieNode node, std::span<const Item> items) const;

  const ItemIndex& index_;
  Code conclusion_ = 0;
  /// For each node, a bit for each of its edges' items, modulo 64. It saves most lookups, and is
  /// zero where a rule ends.
  std::vector<Word> edge_bits_;
  boost::unordered_flat_map<std::uint64_t, TrieNode> edges_;
  std::vector<Item> with_ancestors_;
};

}  // namespace roughcut
