#pragma once

#include "roughcut/distributed/privacy/group_audit.hpp"
#include "roughcut/distributed/privacy/safe_split.hpp"

namespace roughcut::distributed {

/// What the release of one or more shares loses.
struct ShareLoss {
  /// Coded rows of a known column's place, a value and a node, weighted by the cells that went
  /// there.
  Rows released;
  double loss_from_k = 0;
};

ShareLoss added(const ShareLoss& first, const ShareLoss& second);

/// A local `hide` on a table in parts. Taxonomies, costs and which columns are identifiers come
/// from the census, so every share is released in the whole table's terms.
class Hider {
 public:
  Hider(Rows census, Hierarchies hierarchies, HideOptions options, Job& job);
  Hider(const Hider&) = delete;
  Hider& operator=(const Hider&) = delete;

  /// The source's audit, which lists no identifier, since it goes into the release's report.
  [[nodiscard]] AuditResult audit_source(const std::vector<GroupFindings>& buckets, Job& job) const;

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
};

}  // namespace roughcut::distributed
