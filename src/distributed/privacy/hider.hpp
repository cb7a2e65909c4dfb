#pragma once

#include "roughcut/distributed/privacy/group_audit.hpp"
#include "roughcut/distributed/privacy/safe_split.hpp"
#include "roughcut/privacy/plan.hpp"

namespace roughcut::distributed {

/// What the release of one or more shares loses.
struct ShareLoss {
  /// Coded rows of a known column's place, a value and a node, weighted by the cells that went
  /// there.
  Rows released;
  double loss_from_k = 0;
  Count rows_in_view = 0;
};

ShareLoss added(const ShareLoss& first, const ShareLoss& second);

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
  std::pair<Rows, ShareLoss> release(const SplitTree& tree, const Rows& share, Job& job);

  /// Deals released cells to that many buckets, so that rows which look alike meet.
  [[nodiscard]] Dealt deal_released(const Rows& released, std::uint32_t buckets) const;
  /// The joined cells of one bucket as they may be published, as `arrange` leaves them. Only the
  /// audit may see them `with_person`.
  [[nodiscard]] Rows arranged(Rows bucket, bool with_person) const;

  /// The options that say which of a release's columns are its weight and its person.
  [[nodiscard]] std::vector<Setting> reading_of_release() const;
  /// Audits a release from its own census, as a reader would, knowing nothing of how it was made.
  [[nodiscard]] Auditor auditor_of_release(Rows census, Job& job) const;

  /// The place in a part of the sampling weight, whose means are always fractions.
  [[nodiscard]] std::optional<std::size_t> sampling_weight() const {
    return auditor_.subject().sampling_weight;
  }
  /// The places in a part of the columns in which some cell was generalized.
  [[nodiscard]] std::vector<std::size_t> changed_columns(const ShareLoss& all) const;

  /// Its release is empty. Throws UnsafeError unless `after` is safe and has all the rows.
  [[nodiscard]] HideResult result(const ShareLoss& all, AuditResult before,
                                  AuditResult after) const;

 private:
  [[nodiscard]] std::vector<ColumnOutcome> outcomes(const ShareLoss& all) const;

  HideOptions options_;
  Auditor auditor_;
  std::vector<PricedColumn> columns_;
  SafeSplit split_;
  Plan outline_;  ///< With its secrets as released.
};

}  // namespace roughcut::distributed
