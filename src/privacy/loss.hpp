#pragma once

#include <span>
#include <vector>

#include "roughcut/job/fraction.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {

/// What a cell is charged for being released as an ancestor of its value.
enum class LossMeasure {
  spread,   ///< (values under the node - 1) / (values in the column - 1).
  entropy,  ///< log2(rows under the node / rows with the value).
  depth,    ///< Levels risen, averaged over each value's cells and then over the values.
};

/// As --loss spells them, in the order of the enumerators.
const std::vector<std::string>& loss_names();
inline const std::string& loss_name(LossMeasure measure) {
  return loss_names()[static_cast<std::size_t>(measure)];
}

/// The price of generalizing one column's cells. All three measures have the form
///
///     cost(value, node) = scale(value) * (height(node) - base(value))
///
/// so a group of rows costs the sum of their scales times the height of their common ancestor, less
/// a constant. Heights never fall on the way up. Costs are shares of the whole release's loss:
/// added up over all cells of all columns, times the rows' weights, they give that loss.
class CellCosts {
 public:
  /// `cells` has the number of cells with each value; a value with none is not counted. `share` is
  /// the column's part of the importance of all columns. A node that covers fewer than
  /// `fewest_values` values is never released, nor is one that `releasable` rules out: its cells
  /// rise until their node may be.
  CellCosts(const Taxonomy& taxonomy, std::span<const Count> cells, LossMeasure measure,
            double share, Count fewest_values = 1, const std::vector<bool>& releasable = {});

  [[nodiscard]] double cost(Code value, Node node) const {
    return scales_[value] * (heights_[node] - bases_[value]);
  }
  /// The same for all values, except under LossMeasure::depth.
  [[nodiscard]] double scale(Code value) const { return scales_[value]; }
  /// The height of `released_as(node)`, so an optimizer need not know about `fewest_values`.
  [[nodiscard]] double height(Node node) const { return heights_[node]; }

  /// The node itself, or its lowest ancestor that may be released.
  [[nodiscard]] Node released_as(Node node) const { return released_as_[node]; }

 private:
  std::vector<double> scales_;
  std::vector<double> bases_;
  std::vector<double> heights_;
  std::vector<Node> released_as_;
};

}  // namespace roughcut
