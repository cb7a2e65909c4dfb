#pragma once

#include <vector>

#include "roughcut/privacy/local/grouping.hpp"
#include "roughcut/privacy/local/source.hpp"

namespace roughcut::local {

/// What each group is released as, and what that costs. Every row must be in some group.
Grouping label_groups(const GroupingProblem& problem, const std::vector<RowSet>& groups, Job& job);

/// The cost alone, of any groups.
double cost_of(const GroupingProblem& problem, const std::vector<RowSet>& groups);

}  // namespace roughcut::local
