#pragma once

#include "roughcut/privacy/mistakes/stray_secrets.hpp"
#include "roughcut/privacy/plan.hpp"

namespace roughcut {

/// Throws InputError if a secret's own columns seem to hold it in rows that it does not take in: in
/// another spelling, or under a node that only another column's taxonomy has.
void refuse_missed_target(const Target& secret, const ReleasedColumns& released,
                          const Taxonomies& taxonomies);

/// A plan's new rows may spell the target in another way. Adds those spellings to its values.
void widen_target(ColumnPlan& plan, const Column& column, const std::string& source, Job& job);

/// Throws InputError for a value that is not the target yet, and may be in the range.
void refuse_unreadable(const ValuePattern& range, const Column& column,
                       const std::vector<bool>& is_target, const Taxonomy* taxonomy,
                       const std::string& source);

}  // namespace roughcut
