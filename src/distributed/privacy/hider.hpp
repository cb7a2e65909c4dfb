#pragma once

#include "roughcut/distributed/privacy/auditor.hpp"
#include "roughcut/distributed/privacy/safe_split.hpp"

namespace roughcut::distributed {

/// What the release of one share loses. Each figure is a term of the whole table's.
struct ShareLoss {
  /// For each known column.
  std::vector<double> losses;
  std::vector<Count> unchanged_cells;
  std::vector<Count> hidden_cells;
  double loss_from_k = 0;
};

/// A local `hide` on a table in parts. Taxonomies, costs and which columns are identifiers come
/// from the census, so every share is released in the whole table's terms.
class Hider {
 public:
  Hider(Rows census, Hierarchies hierarchies, HideOptions options, Job& job);
  Hider(const Hider&) = delete;
  Hider& operator=(const Hider&) = delete;

  /// As SafeSplit's methods.
  [[nodiscard]] SplitTree split(Count most_rows, const SplitRound& count_round) const {
    return split_.grow(most_rows, count_round);
  }
  std::vector<Count> count(const SplitTree& tree, const Rows& part);
  Dealt deal(const SplitTree& tree, const Rows& part);

  /// The released cells of one share, in no order that may be published, and with the person's
  /// column last. Throws UnsafeError if the share as a whole is not safe.
  std::pair<Rows, ShareLoss> release(const Rows& share, Job& job);

  /// Their places in a part.
  [[nodiscard]] const std::vector<std::size_t>& known_columns() const {
    return auditor_.subject().known;
  }
  /// The --target and --keep under which a reader would audit the release, having no taxonomy.
  [[nodiscard]] Policy policy_of_release() const;

  /// Its release is empty, and its columns have no placements.
  [[nodiscard]] HideResult result(std::span<const ShareLoss> shares, AuditResult before,
                                  AuditResult after) const;

 private:
  HideOptions options_;
  Auditor auditor_;
  std::vector<PricedColumn> columns_;
  SafeSplit split_;
};

}  // namespace roughcut::distributed
