#pragma once

#include <functional>
#include <vector>

#include "roughcut/privacy/local/cluster_tree.hpp"
#include "roughcut/privacy/local/stages.hpp"

namespace roughcut::local {

/// What became of some rows.
struct Verdicts {
  std::vector<RowSet> whole;     ///< Clusters that hold a secret, and are never split.
  std::vector<RowSet> smallest;  ///< The same, but within the bounds and without halves.
  std::vector<RowSet> freed;     ///< The smallest clusters that hold none that was asked about.
  RowSet loose;  ///< To be grouped with their secrets in view: those are dense, or they have none.
  Count rows_in_view = 0;  ///< With a dense secret, in `loose` or in `whole`.
};

/// Goes down the tree, with a look at nothing but the clusters' counts.
///
/// - A cluster is *freed* if `asks(row)` is false for all its rows.
/// - Otherwise it is split if `may_split` (split_rule.hpp) allows, and else it stays *whole*. To a
///   reader who knows the tree, every row of it then has a chance within the bound.
/// - That would take most of the table where a secret is common. So a half that is above the bound
///   is split off as *dense* if chance cannot explain it, or the rows around it: there the reader
///   could have told from the population. Its other secrets stay hidden in whole clusters.
void descend(const ClusterTree& tree, const Stage& stage, const std::function<bool(Row)>& asks,
             const Source& source, std::size_t worker, Verdicts& verdicts);

}  // namespace roughcut::local
