#pragma once

#include <string>
#include <vector>

#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {

/// A taxonomy in the making, whose inner nodes are in any order. The first is the root.
struct Draft {
  struct Inner {
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    std::string label;
  };

  explicit Draft(const Column& column) : above(column.values) {}

  /// Leaves out the inner nodes with no value under them, and numbers the rest by the tree's shape
  /// alone. `origins` receives the place in `inner` of each one that is kept.
  [[nodiscard]] Taxonomy finish(const Column& column,
                                std::vector<std::uint32_t>* origins = nullptr) const;

  std::vector<Inner> inner{{.label = std::string(root_label)}};
  std::vector<std::uint32_t> above;  ///< For each code, the inner node right above it.
};

}  // namespace roughcut
