#pragma once

#include <memory>
#include <span>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/rules/conditions.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// A rule's exceptions: the rule does not apply to a row that matches all the items of any one.
using Blocks = std::vector<std::vector<Item>>;

/// Finds the blocks of rules over one table. Many threads may ask at once.
///
/// Among the classes that match a rule, an exception is one that never has its conclusion. Blocks
/// cover the exceptions and no other class, with conditions on columns that the rule leaves out.
/// The fewest blocks would be a set cover, so they are chosen greedily, single conditions first,
/// and the choice does not depend on the order of the rows.
class BlockFinder {
 public:
  BlockFinder(const Itemized& data, Job& job);
  ~BlockFinder();
  BlockFinder(const BlockFinder&) = delete;
  BlockFinder& operator=(const BlockFinder&) = delete;

  [[nodiscard]] Blocks blocks_of(const RuleView& rule) const;
  /// The rows that match both the rule and the block.
  [[nodiscard]] Count rows_removed(const RuleView& rule, std::span<const Item> block) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace roughcut
