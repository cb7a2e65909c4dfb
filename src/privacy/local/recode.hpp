#pragma once

#include <span>

#include "roughcut/privacy/local/grouping.hpp"
#include "roughcut/privacy/priced_columns.hpp"

namespace roughcut {

/// Groups a table's rows to meet these requirements, which are on the subject's marks.
/// `whole_table` is as in GroupingProblem.
Grouping group_subject(const Subject& subject, std::span<const PricedColumn> columns,
                       const Requirements& requirements, double effort, Job& job,
                       std::optional<GroupCounts> whole_table = {});

}  // namespace roughcut
