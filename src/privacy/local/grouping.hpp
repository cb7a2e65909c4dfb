#pragma once

#include <optional>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/privacy/local/problem.hpp"

namespace roughcut {

struct Grouping {
  using Share = RowShare;

  std::vector<Share> shares;  ///< By row. Without weights, exactly one for each row.
  std::size_t groups = 0;
  /// For each column, each group's node: CellCosts::released_as of its values' lowest common
  /// ancestor. Two groups may have the same nodes.
  std::vector<std::vector<Node>> nodes;
  /// For each column that is released as means, each group's; NaN for a blank.
  std::vector<std::vector<double>> means;
  double cost = 0;  ///< The sum over all cells, with weights.
  /// About what k would cost without the bounds, unless the time limit came first.
  std::optional<double> cost_of_k;
  /// The rows with a secret that were diluted with that secret in view.
  Count rows_in_view = 0;
  bool hurried = false;  ///< The time limit cut some of the work.
};

/// Local recoding: groups of rows that each meet the requirements, and lose little when released as
/// their lowest common ancestors. docs/local-releases.md explains the method.
///
/// 1. A large table is halved into safe parts, one for each thread to work on (parts.hpp).
/// 2. Rows are clustered without a look at the secrets. Clusters that hold one are released whole,
///    alone or with their neighbours, and the other rows are freed (blind.hpp).
/// 3. The freed rows are grouped afresh, and dilute those whose secret was too dense (dilute.hpp).
///    If there are none, clusters of k rows stand as they are.
/// 4. With people, what spans groups is checked and mended (mending.hpp).
///
/// Steps 2 and 3 use one optimizer (search.hpp). Work is counted in steps and random numbers are
/// seeded by the rows' content, so the result depends on neither the clock, the threads nor the
/// order of the rows. Floating point only steers; Requirements decides what is safe.
///
/// Throws UnsafeError if all the rows together do not meet the requirements, for then nothing does.
/// A time limit shortens each step, and the groups are still safe and blind.
Grouping group_rows(const GroupingProblem& problem, Job& job);

}  // namespace roughcut
