#pragma once

#include <string>
#include <vector>

#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut {

/// What rules conclude: `--target`, resolved against the data.
struct Target {
  /// One thing that a rule can conclude.
  struct Conclusion {
    /// Any of these; a single one unless --target was repeated.
    struct Part {
      std::string column;  ///< Empty for a basket item.
      std::string value;   ///< A value's or a node's label.
    };
    std::vector<Part> parts;
  };

  /// For `--target COL`, the column's values in the order of their codes. Otherwise just one.
  std::vector<Conclusion> conclusions;
  /// For each row or basket, its conclusion, or `conclusions.size()` if it has none.
  std::vector<Code> decisions;
  bool whole_column = false;
  /// The table's columns that hold the target, and so give no conditions.
  std::vector<std::size_t> columns;
  /// For each of those columns, or for the basket items: is this code part of the target?
  std::vector<std::vector<bool>> codes;
};

/// Resolves `COL`, or one or more `COL=VALUE`. A named value also takes in those that differ from
/// it only in case or spaces. Throws InputError if there is no target, or one that occurs nowhere.
Target find_target(const std::vector<std::string>& wanted, const Table& table,
                   const Taxonomies& taxonomies);

/// Resolves one or more items, or nodes of their taxonomy.
Target find_target(const std::vector<std::string>& wanted, const Baskets& baskets,
                   const std::optional<Taxonomy>& taxonomy);

}  // namespace roughcut
