#pragma once

#include <string>
#include <vector>

#include "roughcut/table/table.hpp"
#include "roughcut/taxonomy/hierarchy.hpp"

namespace roughcut {

struct ProposeOptions {
  std::string column;  ///< An argument, and so not declared.
  TableOptions table;

  void declare(Options& options) { table.declare(options); }
};

/// The taxonomy that `hide` would build for the column, a line for each value. Given back as that
/// column's taxonomy, it is the same tree.
Hierarchy propose_taxonomy(const Sheet& sheet, const ProposeOptions& options, Job& job);

}  // namespace roughcut
