#pragma once

#include <span>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/privacy/loss.hpp"

namespace roughcut {

/// A column that the reader knows.
struct GroupingColumn {
  std::span<const Code> codes;  ///< For each row.
  const Taxonomy* taxonomy = nullptr;
  const CellCosts* costs = nullptr;
};

/// Rows to put in groups, and what each group must meet.
struct GroupingProblem {
  std::size_t rows = 0;
  std::vector<GroupingColumn> columns;
  std::span<const Count> weights;  ///< Empty if each is 1.

  /// For each row. The bound holds for each decision below `bounded_decisions` on its own.
  std::span<const Code> decisions;
  Code bounded_decisions = 1;
  /// For each row, or empty. With it, k and the bound hold for people too, a person has each
  /// decision that any of their rows has, and a person's rows share a group.
  std::span<const Code> persons;
  /// The other released columns. They choose between rows that are otherwise alike, so that the
  /// source order does not.
  std::vector<std::span<const Code>> tie_breakers;

  Count k = 1;
  Fraction bound{1, 1};
  double effort = 1;  ///< The work to spend, as a multiple of the default.
};

struct Grouping {
  /// A row, or some of a weighted row, in a group.
  struct Share {
    Row row = 0;
    std::uint32_t group = 0;
    Count weight = 1;
  };

  std::vector<Share> shares;  ///< By row. Without weights, exactly one for each row.
  std::size_t groups = 0;
  /// For each column, each group's node: CellCosts::released_as of its values' lowest common
  /// ancestor. Two groups may have the same nodes.
  std::vector<std::vector<Node>> nodes;
  double cost = 0;        ///< The sum over all cells, with weights.
  double start_cost = 0;  ///< What an effort of 0 gives.
};

/// Local recoding: groups that are each released as their lowest common ancestors.
///
/// Finding the cheapest groups is NP-hard, so this is a heuristic in three stages, each of which
/// ends with safe groups:
///
/// 1. *Start* (regions.hpp, peel.hpp, carve.hpp). Equal rows, or a person's rows, become one unit.
///    The units are split into safe blocks of similar ones, and groups are carved greedily from
///    each block.
/// 2. *Auction* (auction/). Units get prices, and ways of releasing a group bid for them. This
///    finds who should dilute whom across the whole table. It is skipped where a table is so wide
///    that the ways cannot be searched, which is usually so by 20 columns that vary freely.
/// 3. *Annealing* (anneal.hpp), in regions of similar groups: a light polish after an auction, and
///    otherwise the main search.
///
/// Work and memory are close to linear in the number of cells. Effort is counted in steps, random
/// numbers are seeded by the rows' content, and threads share out parts that the data alone
/// defines, so the result depends on neither the clock, the threads nor the order of the rows.
/// Floating point only steers the search; tally.hpp decides what is safe.
///
/// Returns groups that each meet k and the bound, at a low cost. Throws UnsafeError if all the rows
/// together do not, for then nothing does. At the time limit it returns the best grouping so far.
Grouping group_rows(const GroupingProblem& problem, Job& job);

}  // namespace roughcut
