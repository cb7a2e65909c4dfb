#pragma once

#include <span>
#include <vector>

#include "roughcut/rules/blocks.hpp"

namespace roughcut {

/// The classes that match one rule, with only the items that a block may use, numbered from 0.
struct BlockProblem {
  std::size_t items = 0;
  std::vector<std::span<const Item>> supporters;  ///< Some of their rows have the conclusion.
  std::vector<std::span<const Item>> exceptions;
};

/// Sets of items that match no supporter, and between them every exception that any such set
/// could. No item and no set can be dropped.
Blocks cover_exceptions(const BlockProblem& problem, Job& job);

}  // namespace roughcut
