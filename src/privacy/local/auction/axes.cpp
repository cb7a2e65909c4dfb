#include "roughcut/privacy/local/auction/axes.hpp"

#include <algorithm>

namespace roughcut::local {

std::vector<Axis> lay_out_axes(const Market& market) {
  const Units& units = market.units;
  std::vector<Axis> axes(units.columns());
  for (std::size_t column = 0; column < axes.size(); ++column) {
    Axis& axis = axes[column];
    axis.taxonomy = &units.taxonomy(column);
    for (Node node = 0; node < axis.taxonomy->size(); ++node) {
      const Node parent = axis.taxonomy->parent(node);
      const double rise = units.height(column, parent) - units.height(column, node);
      axis.steps.push_back({parent, static_cast<float>(rise)});
    }
    for (const Member member : market.block) {
      const Node node = units.node(member.unit, column);
      const double mass = units.mass(member.unit, column) / market.typical_cost;
      axis.cells.push_back({node, static_cast<float>(mass)});
      axis.levels = std::max<std::size_t>(axis.levels, axis.taxonomy->depth(node) + 1);
    }
  }
  // Columns with few values go first: their high nodes cost so much that most branches end there.
  std::ranges::stable_sort(axes, {}, [](const Axis& axis) { return axis.steps.size(); });
  return axes;
}

}  // namespace roughcut::local
