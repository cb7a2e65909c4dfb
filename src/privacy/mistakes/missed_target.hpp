#pragma once

#include "roughcut/privacy/plan.hpp"
#include "roughcut/privacy/subject.hpp"

namespace roughcut {

/// Throws InputError if the target's own columns seem to hold it in rows that it does not take in:
/// in another spelling, or under a node that only another column's taxonomy has. `unrelated` has an
/// entry for each column, and those that it marks are trusted.
void refuse_missed_target(const Subject& subject, const std::vector<bool>& unrelated, Job& job);

/// A plan's new rows may spell the target in another way. Adds those spellings to its values.
void widen_target(ColumnPlan& plan, const Column& column, const std::string& source, Job& job);

}  // namespace roughcut
