#pragma once

#include <string>
#include <vector>

#include "roughcut/taxonomy/target.hpp"

namespace roughcut {

struct CutOptions {
  std::vector<std::string> cuts;

  void declare(Options& options);
};

/// The points at which one numeric column was cut.
struct ColumnCuts {
  std::string column;
  std::vector<double> points;
};

/// Replaces each condition column of many numbers, with no taxonomy and not --nominal, by a column
/// of intervals, and says so in a notice.
std::vector<ColumnCuts> cut_numbers(Table& table, const Taxonomies& taxonomies,
                                    const Target& target, const CutOptions& options, Job& job);

}  // namespace roughcut
