#pragma once

#include <string>
#include <utility>
#include <vector>

#include "roughcut/taxonomy/build.hpp"
#include "roughcut/taxonomy/draft.hpp"

namespace roughcut {

/// A built taxonomy, drawn from the root down. A node is added only where it holds two values or
/// more, and fewer than its parent, so no label stands in for a single value.
struct Outline {
  /// Deeper levels would tell too few values apart to matter.
  static constexpr std::uint32_t most_depth = 32;

  explicit Outline(const Column& column) : draft(column) {}

  /// The node that takes `values` of the values under `parent`: a new one, or else `parent`.
  /// `describe` gives the new node's label and extent.
  template <typename Describe>
  std::uint32_t open(std::uint32_t parent, std::size_t values, const Describe& describe) {
    if (values < 2 || values == draft.above.size() || is_full(parent)) return parent;
    auto [label, extent] = describe();
    draft.inner.push_back({parent, draft.inner[parent].depth + 1, std::move(label)});
    extents.push_back(std::move(extent));
    return static_cast<std::uint32_t>(extents.size() - 1);
  }
  [[nodiscard]] bool is_full(std::uint32_t node) const {
    return draft.inner[node].depth == most_depth;
  }

  Draft draft;
  std::vector<Extent> extents{{}};  ///< For each inner node.
};

/// Intervals whose widths are 1 or 5 times a power of ten, and whose ends are multiples of that.
void outline_intervals(const Column& column, Outline& outline);
/// Days, months, quarters, years and decades.
void outline_periods(const Column& column, Outline& outline);

/// Joins neighbours in pairs, if the values are bands of a scale, such as `[10-20)` or `30-39`.
bool outline_bands(const Column& column, Outline& outline);

/// Whether the values are codes whose first characters say the most, as in ZIP or ICD.
bool holds_codes(const Column& column, bool nominal);
void outline_prefixes(const Column& column, Outline& outline);

}  // namespace roughcut
