#pragma once

#include <memory>
#include <vector>

#include "roughcut/rules/conditions.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// A rule's exceptions: the rule does not apply to a row that matches all the items of any one.
using Blocks = std::vector<std::vector<Item>>;

/// Finds the blocks of rules over one table. Many threads may ask at once.
class BlockFinder {
 public:
  /// A model cannot test for a missing cell, so it passes `test_missing = false`; a class that only
  /// such a test would separate then stays unblocked.
  BlockFinder(const Itemized& data, bool test_missing);
  ~BlockFinder();
  BlockFinder(const BlockFinder&) = delete;
  BlockFinder& operator=(const BlockFinder&) = delete;

  [[nodiscard]] Blocks blocks_of(const RuleView& rule) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace roughcut
