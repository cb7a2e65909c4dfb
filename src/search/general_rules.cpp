#include "roughcut/search/general_rules.hpp"

#include <algorithm>

namespace roughcut {
namespace {

std::uint64_t edge(std::uint32_t node, Item item) {
  return std::uint64_t{node} << 32 | item;
}

Word edge_bit(Item item) {
  return Word{1} << (item % word_bits);
}

}  // namespace

bool GeneralRules::holds_subset(TrieNode node, std::span<const Item> items) const {
  const Word bits = edge_bits_[node];
  if (bits == 0) return true;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if ((bits & edge_bit(items[at])) == 0) continue;
    const auto next = edges_.find(edge(node, items[at]));
    if (next != edges_.end() && holds_subset(next->second, items.subspan(at + 1))) return true;
  }
  return false;
}

bool GeneralRules::add_if_minimal(const RuleView& rule) {
  if (edge_bits_.empty() || rule.conclusion != conclusion_) {
    conclusion_ = rule.conclusion;
    edge_bits_.assign(1, 0);
    edges_ = {};
  } else {
    std::span<const Item> matched = rule.items;
    if (index_.has_parents()) {
      with_ancestors_.clear();
      for (Item item : rule.items) {
        for (; item != no_item; item = index_.parent(item)) with_ancestors_.push_back(item);
      }
      std::ranges::sort(with_ancestors_);
      matched = {with_ancestors_.begin(), std::ranges::unique(with_ancestors_).begin()};
    }
    if (holds_subset(0, matched)) return false;
  }

  TrieNode node = 0;
  for (const Item item : rule.items) {
    edge_bits_[node] |= edge_bit(item);
    const auto [next, added] = edges_.try_emplace(edge(node, item), edge_bits_.size());
    if (added) edge_bits_.push_back(0);
    node = next->second;
  }
  return true;
}

}  // namespace roughcut
