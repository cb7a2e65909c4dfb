#pragma once

#include <optional>

#include "roughcut/distributed/privacy/auditor.hpp"
#include "roughcut/privacy/groups.hpp"

/// An audit by groups alone. Each part counts its share of each group, the shares of a group meet
/// in one bucket, and each bucket says what its groups give away.
namespace roughcut::distributed {

/// What some of a table's groups give away.
struct GroupFindings {
  /// A group that breaks the policy.
  struct Failure {
    std::vector<Code> values;  ///< Of the known columns.
    bool too_small = false;    ///< Otherwise it is over the bound.
    Code conclusion = 0;
    Tally rows;
    Tally people;
  };

  GroupShapes rows;
  GroupShapes people;
  /// The people with each conclusion, and then all people. Each counts in just one group.
  std::vector<Count> everyone;
  bool suspect = false;  ///< As in Groups::suspects.
  std::vector<Failure> worst;
};

/// The part's counts for each group, dealt to that many buckets.
Dealt group_counts(Auditor& auditor, const Rows& part, std::uint32_t buckets);

/// From the joined counts of one bucket.
GroupFindings judge_groups(const Auditor& auditor, const Rows& counts);

struct GroupAudit {
  AuditResult result;  ///< Its leaks are whole groups, and not the most general conditions.
  /// False if no group breaks the policy, but a union of groups might: under --min-support or
  /// --max-length, or where people are in several groups. The result then says "not safe".
  bool decided = true;
};

/// From the findings of all buckets. The auditor must still hold the census. Leaks show no value
/// of the `withheld` columns.
GroupAudit audit_by_groups(const Auditor& auditor, std::span<const GroupFindings> buckets, Job& job,
                           std::span<const std::size_t> withheld = {});

}  // namespace roughcut::distributed
