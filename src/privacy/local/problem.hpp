#pragma once

#include <optional>
#include <span>
#include <vector>

#include "roughcut/privacy/loss.hpp"
#include "roughcut/privacy/marked_rows.hpp"
#include "roughcut/privacy/mean_costs.hpp"

namespace roughcut {

/// A column that the reader knows.
struct GroupingColumn {
  std::span<const Code> codes;  ///< For each row.
  const Taxonomy* taxonomy = nullptr;
  const CellCosts* costs = nullptr;
  /// Some of its cells are secrets, so a step that is blind to them must not look at it.
  bool holds_secrets = false;
  /// If it is released as means. These then set its cost.
  const MeanCosts* means = nullptr;
};

/// Rows to put in groups, and what each group must meet.
struct GroupingProblem {
  std::vector<GroupingColumn> columns;
  MarkedRows rows;
  Requirements requirements;
  /// The other released columns. They choose between rows that are otherwise alike, so that the
  /// source order does not.
  std::vector<std::span<const Code>> tie_breakers;
  /// If the rows are one share of a table. Whether a secret is dense is judged against these.
  std::optional<GroupCounts> whole_table;
  double effort = 1;  ///< The work to spend, as a multiple of the default.
};

/// A row, or some of a weighted row, in a group.
struct RowShare {
  Row row = 0;
  std::uint32_t group = 0;
  Count weight = 1;
};

}  // namespace roughcut
