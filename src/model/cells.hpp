#pragma once

#include <limits>
#include <span>
#include <vector>

#include "roughcut/model/model.hpp"
#include "roughcut/table/table.hpp"

namespace roughcut {

/// One feature's cells in the rows to be scored. It refers to a column, and must not outlive it.
struct FeatureCells {
  static constexpr Code no_value = std::numeric_limits<Code>::max();

  std::span<const Code> codes;      ///< For each row; empty if the column is absent or not used.
  std::span<const double> numbers;  ///< For each code of a number or date; NaN if missing.
  std::vector<Code> values;         ///< For each code, its place in Feature::values or `no_value`.
};

/// Finds each of the column's values among the feature's. The two must be of one kind.
FeatureCells cells_of(const Feature& feature, const Column& column);

/// For a table whose columns are the model's features, in order.
std::vector<FeatureCells> cells_of(const Model& model, const Table& table);

}  // namespace roughcut
