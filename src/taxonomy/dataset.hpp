#pragma once

#include <optional>
#include <vector>

#include "roughcut/table/baskets.hpp"
#include "roughcut/taxonomy/hierarchy.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {

/// What a job starts from, whichever interface loaded it.
struct Dataset {
  Sheet sheet;
  Hierarchies hierarchies;
};

/// For each column of a table, its taxonomy if it has one.
using Taxonomies = std::vector<std::optional<Taxonomy>>;

/// Fits the given hierarchies to the table's values. Throws InputError, naming the value and the
/// lines, for a value that is not listed, has two parents, or is in a cycle. A missing cell that
/// no line lists goes under the root.
Taxonomies given_taxonomies(const Dataset& data, const Table& table);

/// The hierarchy that was given for a table's column, if any.
const Hierarchy* given_hierarchy(const Dataset& data, const std::string& column);

/// As `given_taxonomies`, for basket items, where an item that is not listed goes under the root.
std::optional<Taxonomy> given_taxonomy(const Dataset& data, const Baskets& baskets);

}  // namespace roughcut
