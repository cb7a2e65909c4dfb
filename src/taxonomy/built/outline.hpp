#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "roughcut/table/diagnoses.hpp"
#include "roughcut/taxonomy/build.hpp"
#include "roughcut/taxonomy/draft.hpp"

namespace roughcut {

/// A node's label, and all that it stands for.
using Described = std::pair<std::string, Extent>;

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
    return add(parent, describe());
  }
  std::uint32_t add(std::uint32_t parent, Described node) {
    draft.inner.push_back({parent, draft.inner[parent].depth + 1, std::move(node.first)});
    extents.push_back(std::move(node.second));
    return static_cast<std::uint32_t>(extents.size() - 1);
  }
  [[nodiscard]] bool is_full(std::uint32_t node) const {
    return draft.inner[node].depth == most_depth;
  }
  /// `of_nodes` is as the extents of `build_taxonomy`.
  Taxonomy finish(const Column& column, std::vector<Extent>* of_nodes);

  Draft draft;
  std::vector<Extent> extents{{}};  ///< For each inner node.
};

/// By whichever of the ways below suits the column.
Outline outline_of(const Column& column, bool nominal);

/// Intervals whose widths are 1 or 5 times a power of ten, and whose ends are multiples of that.
void outline_intervals(const Column& column, Outline& outline);
/// Each value's interval of that width. Empty if there are none so wide.
std::vector<std::optional<Described>> intervals_of(const Column& column, double width);

enum class Period { day, month, quarter, year, decade, all };
/// The period that holds that moment.
Extent extent_of(Period period, double seconds);
std::vector<std::optional<Described>> periods_of(const Column& column, Period period);
/// Days, months, quarters, years and decades.
void outline_periods(const Column& column, Outline& outline);

/// Joins neighbours in pairs, if the values are bands of a scale, such as `[10-20)` or `30-39`.
bool outline_bands(const Column& column, Outline& outline);
bool holds_bands(const Column& column);

/// Whether the values are codes whose first characters say the most, as in ZIP or ICD.
bool holds_codes(const Column& column, bool nominal);
/// Codes that are numbers of unlike lengths have lost their leading zeros, as Boston's ZIP codes
/// do. This is their full length, and otherwise 0.
std::size_t padded_length(const Column& column);
/// Prefixes, and above those of diagnoses their chapters.
void outline_prefixes(const Column& column, Outline& outline);
/// The characters of a code or prefix, without its separators and its star.
std::size_t code_length(std::string_view code);
/// Each value's prefix of that length, if it is so long.
std::vector<std::optional<Described>> stems_of(const Column& column, std::size_t length);
/// Each value's chapter. Only its first value has the extent, which is long.
std::vector<std::optional<Described>> chapters_of(const Column& column, Icd revision);

}  // namespace roughcut
