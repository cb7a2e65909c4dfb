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

bool GeneralRules::holds_subset(const Node& node, std::span<const Item> items) const {
  if (node.edge_bits == 0) return true;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if ((node.edge_bits & edge_bit(items[at])) == 0) continue;
    const auto next = edges_.find(edge(node.number, items[at]));
    if (next != edges_.end() && holds_subset(next->second, items.subspan(at + 1))) return true;
  }
  return false;
}

bool GeneralRules::generalize(const RuleView& rule) {
  if (rule.conclusion != conclusion_) return false;
  if (!index_.has_parents()) return holds_subset(root_, rule.items);
  with_ancestors_.clear();
  for (Item item : rule.items) {
    for (; item != no_item; item = index_.parent(item)) with_ancestors_.push_back(item);
  }
  std::ranges::sort(with_ancestors_);
  return holds_subset(root_,
                      {with_ancestors_.begin(), std::ranges::unique(with_ancestors_).begin()});
}

void GeneralRules::add(const RuleView& rule) {
  if (rule.conclusion != conclusion_) {
    conclusion_ = rule.conclusion;
    root_ = {};
    edges_ = {};
  }
  Node* node = &root_;
  for (const Item item : rule.items) {
    node->edge_bits |= edge_bit(item);
    const Node added{.number = static_cast<std::uint32_t>(edges_.size() + 1)};
    node = &edges_.try_emplace(edge(node->number, item), added).first->second;
  }
}

}  // namespace roughcut
