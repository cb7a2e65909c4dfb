#pragma once

#include <vector>

#include "roughcut/privacy/local/auction/market.hpp"

namespace roughcut::local {

/// One column, laid out for the search for tuples.
struct Axis {
  struct Cell {
    Node node;
    float mass;
  };
  struct Step {
    Node parent;
    float rise;
  };

  const Taxonomy* taxonomy;
  std::vector<Cell> cells;  ///< For each lot.
  std::vector<Step> steps;  ///< For each node.
  std::size_t levels = 0;
};

/// In the order in which the search fixes them.
std::vector<Axis> lay_out_axes(const Market& market);

}  // namespace roughcut::local
