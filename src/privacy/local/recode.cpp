#include "roughcut/privacy/local/recode.hpp"

#include <utility>

namespace roughcut {

Grouping group_subject(const Subject& subject, std::span<const PricedColumn> columns,
                       const Requirements& requirements, double effort, Job& job,
                       std::optional<GroupCounts> whole_table) {
  job.begin("grouping rows", "lower --effort");
  GroupingProblem problem{.rows = subject.marked_rows(),
                          .requirements = requirements,
                          .whole_table = std::move(whole_table),
                          .effort = effort};
  std::vector<bool> breaks_ties(subject.table.columns.size(), true);
  if (subject.person) breaks_ties[*subject.person] = false;
  for (const PricedColumn& column : columns) {
    problem.columns.push_back({column.column->codes, column.taxonomy, &*column.costs,
                               column.holds_secrets, column.means ? &*column.means : nullptr});
    breaks_ties[column.index] = false;
  }
  for (std::size_t index = 0; index < breaks_ties.size(); ++index) {
    if (breaks_ties[index]) problem.tie_breakers.emplace_back(subject.column(index).codes);
  }
  return group_rows(problem, job);
}

}  // namespace roughcut
