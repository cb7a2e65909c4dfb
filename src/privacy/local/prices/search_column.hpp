#pragma once

#include <cstdint>
#include <vector>

#include "roughcut/privacy/local/prices/demand.hpp"

namespace roughcut::local {

/// One column, laid out for the search for candidates. Its nodes are numbered anew.
struct SearchColumn {
  struct Cell {
    float mass;
    float own_cost;  ///< At its own node's height.
  };
  /// Stands in a path below the demand's own node.
  static constexpr Node none = 0;
  static constexpr Node root = 1;

  std::vector<Cell> cells;  ///< For each demand.
  std::vector<Node> paths;  ///< For each demand, its node on each level below the root.
  std::size_t levels = 0;   ///< The length of a path. The last level has only `none`.
  std::vector<float> heights{0};
  float share = 0;  ///< Of the cost of the start.

  /// The node under the one on that level.
  [[nodiscard]] Node below(std::uint32_t demand, std::size_t level) const {
    return paths[demand * levels + level];
  }
};

/// Those with few values first: their high nodes cost so much that most branches end there.
std::vector<SearchColumn> search_columns(const PricingProblem& problem);

}  // namespace roughcut::local
