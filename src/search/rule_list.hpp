#pragma once

#include <span>
#include <vector>

#include "roughcut/search/item_rows.hpp"

namespace roughcut {

/// `items => conclusion`: `covered` rows match the items, and `count` of those the conclusion.
struct RuleView {
  std::span<const Item> items;  ///< In increasing order.
  Code conclusion = 0;
  Count count = 0;
  Count covered = 0;

  [[nodiscard]] Fraction confidence() const { return {count, covered}; }
};

/// Many rules in two buffers.
class RuleList {
 public:
  void push_back(const RuleView& rule) {
    rules_.push_back({items_.size(), static_cast<std::uint32_t>(rule.items.size()), rule.conclusion,
                      rule.count, rule.covered});
    items_.insert(items_.end(), rule.items.begin(), rule.items.end());
  }
  /// Adds `rule` with one more item.
  void push_back_with(const RuleView& rule, Item item) {
    push_back(rule);
    ++rules_.back().length;
    items_.push_back(item);
    Item* at = &items_.back();
    for (const Item* const first = at - rule.items.size(); at > first && at[-1] > item; --at) {
      *at = at[-1];
    }
    *at = item;
  }
  void clear() {
    rules_.clear();
    items_.clear();
  }
  [[nodiscard]] std::size_t size() const { return rules_.size(); }
  [[nodiscard]] bool empty() const { return rules_.empty(); }
  RuleView operator[](std::size_t index) const {
    const Stored& rule = rules_[index];
    return {
        {items_.data() + rule.first_item, rule.length}, rule.conclusion, rule.count, rule.covered};
  }

 private:
  struct Stored {
    std::size_t first_item;
    std::uint32_t length;
    Code conclusion;
    Count count;
    Count covered;
  };

  std::vector<Stored> rules_;
  std::vector<Item> items_;
};

}  // namespace roughcut
