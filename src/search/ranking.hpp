#pragma once

#include <functional>
#include <string>

#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// The text by which rules that are otherwise equal are ordered. Without it, they go by number.
struct RuleOrder {
  /// An item as it is written, with what follows it unless it is the rule's last.
  std::function<std::string(Item, bool is_last)> item_text;
  std::function<std::string(Code)> conclusion_text;
};

/// The first `most` of these rules: by count, then confidence, then length, then `order`.
RuleList best_rules(const RuleList& rules, std::size_t most, const RuleOrder& order = {});

}  // namespace roughcut
