#pragma once

#include <vector>

#include "roughcut/taxonomy/target.hpp"

namespace roughcut {

/// Cut points by entropy: Fayyad and Irani, "Multi-interval discretization of continuous-valued
/// attributes for classification learning", 1993.
///
/// A range is split where that leaves the least entropy of the decisions, and then each half is,
/// for as long as a split saves more bits than it takes to describe. The best split never falls
/// inside a run of rows with one decision, so such runs are merged first. Each column is judged
/// alone: one that matters only together with another gets no points.
class EntropyCuts {
 public:
  EntropyCuts(const Table& table, const Target& target);

  /// Many threads may ask at once.
  [[nodiscard]] std::vector<double> points(const Column& column, Job& job) const;

 private:
  const Table& table_;
  const Target& target_;
  std::vector<double> n_log_n_;
};

}  // namespace roughcut
