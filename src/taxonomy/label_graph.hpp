#pragma once

#include <string_view>
#include <vector>

#include "roughcut/table/column.hpp"
#include "roughcut/taxonomy/hierarchy.hpp"

namespace roughcut {

/// A hierarchy's lines and a column's values in one numbering, in which labels that mean the same
/// value are one vertex. It refers to the hierarchy's text.
struct LabelGraph {
  using Vertex = std::uint32_t;
  static constexpr Vertex root = 0;

  std::vector<std::vector<Vertex>> lines;  ///< Without empty cells and repeated labels.
  std::vector<Vertex> of_code;
  /// For each vertex, as a line first spells it; a null view if no line holds it.
  std::vector<std::string_view> labels;

  [[nodiscard]] bool listed(Vertex vertex) const { return labels[vertex].data() != nullptr; }
};

LabelGraph match_labels(const Hierarchy& hierarchy, const Column& column);

}  // namespace roughcut
