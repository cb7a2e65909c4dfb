#pragma once

#include "roughcut/taxonomy/hierarchy.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {

/// What becomes of a value that no line lists. A missing cell always goes under the root.
enum class Unlisted { refused, under_root };

/// The part of `hierarchy` that lies above the column's values.
///
/// Labels are compared as the column's values are, so `1.0` lists the value 1. A line counts only
/// if it starts with a value of the column, or with a node above one. A line that ends without `*`
/// leaves the parent of its last label to other lines, or else to the root. Throws InputError for
/// an unlisted value, two parents, a cycle, or too many levels.
Taxonomy fit_hierarchy(const Hierarchy& hierarchy, const Column& column, Unlisted unlisted);

}  // namespace roughcut
