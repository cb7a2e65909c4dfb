#pragma once

#include <limits>
#include <optional>

#include "roughcut/search/branch.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

inline constexpr std::size_t unlimited_work = std::numeric_limits<std::size_t>::max();

struct Traversal {
  bool in_order = false;  ///< Otherwise, rules may reach the sink in any order.
  bool one_thread = false;
  std::size_t most_work = unlimited_work;
};

/// Visits the whole search tree. Returns the sum of Branch::work, or gives up if that is too much.
std::optional<std::size_t> traverse(SearchSpace space, Traversal how, Job& job,
                                    const RuleSink& sink);

}  // namespace roughcut
