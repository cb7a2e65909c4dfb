#include "roughcut/taxonomy/draft.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace roughcut {

Taxonomy Draft::finish(const Column& column, std::vector<std::uint32_t>* origins) const {
  std::vector<std::uint32_t> order{0};
  std::vector<bool> seen(inner.size());
  seen[0] = true;
  for (const std::uint32_t first : above) {
    for (std::uint32_t at = first; !seen[at]; at = inner[at].parent) {
      seen[at] = true;
      order.push_back(at);
    }
  }
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::uint32_t at) { return inner[at].depth; });
  std::vector<Node> nodes(inner.size());
  for (Node index = 0; index < order.size(); ++index) nodes[order[index]] = column.values + index;

  std::vector<Node> parents;
  Strings labels;
  for (Code code = 0; code < column.values; ++code) {
    parents.push_back(nodes[above[code]]);
    labels.push_back(column.label(code));
  }
  for (const std::uint32_t at : order) {
    parents.push_back(nodes[inner[at].parent]);
    labels.push_back(inner[at].label);
  }
  if (origins) *origins = std::move(order);
  return {column.values, std::move(parents), std::move(labels)};
}

}  // namespace roughcut
