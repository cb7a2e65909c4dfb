#include "roughcut/taxonomy/taxonomy.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace roughcut {

Taxonomy::Taxonomy(Code leaves, std::vector<Node> parents, Strings labels)
    : leaves_(leaves),
      parents_(std::move(parents)),
      labels_(std::move(labels)),
      depths_(size()),
      leaves_under_(size()),
      child_starts_(size() + 1),
      children_(size() - 1),
      inner_by_label_(size() - leaves) {
  for (Node node = root(); node-- > 0;) depths_[node] = depths_[parent(node)] + 1;

  std::fill_n(leaves_under_.begin(), leaves_, 1);
  for (Node node = 0; node < root(); ++node) {
    leaves_under_[parent(node)] += leaves_under_[node];
    ++child_starts_[parent(node)];
  }
  // Each entry is the end of its node's children, and moves to their start as they are filled in.
  std::partial_sum(child_starts_.begin(), child_starts_.end(), child_starts_.begin());
  for (Node node = root(); node-- > 0;) children_[--child_starts_[parent(node)]] = node;

  std::iota(inner_by_label_.begin(), inner_by_label_.end(), leaves_);
  std::ranges::stable_sort(inner_by_label_, {}, [this](Node node) { return label(node); });
}

Taxonomy Taxonomy::flat(const Column& column) {
  Strings labels;
  for (Code code = 0; code < column.values; ++code) labels.push_back(column.label(code));
  labels.push_back(root_label);
  return {column.values, std::vector<Node>(column.values + 1, column.values), std::move(labels)};
}

std::span<const Node> Taxonomy::children(Node node) const {
  return std::span(children_).subspan(child_starts_[node],
                                      child_starts_[node + 1] - child_starts_[node]);
}

std::vector<Code> Taxonomy::values_under(Node node) const {
  std::vector<Code> values;
  for (std::vector<Node> open{node}; !open.empty();) {
    const Node next = open.back();
    open.pop_back();
    if (is_leaf(next)) values.push_back(next);
    const std::span<const Node> below = children(next);
    open.insert(open.end(), below.rbegin(), below.rend());
  }
  return values;
}

bool Taxonomy::at_or_under(Node node, Node ancestor) const {
  while (node < ancestor) node = parent(node);
  return node == ancestor;
}

Node Taxonomy::common_ancestor(Node a, Node b) const {
  while (a != b) {
    Node& lower = a < b ? a : b;
    lower = parent(lower);
  }
  return a;
}

bool Taxonomy::is_inner_label(Node node) const {
  return is_leaf(node) && label(node) == label(parent(node));
}

std::optional<Node> Taxonomy::find_inner(std::string_view wanted) const {
  const auto found = std::ranges::lower_bound(inner_by_label_, wanted, {},
                                              [this](Node node) { return label(node); });
  if (found == inner_by_label_.end() || label(*found) != wanted) return std::nullopt;
  return *found;
}

}  // namespace roughcut
