#include "roughcut/privacy/local/grouping.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/local/labelling.hpp"
#include "roughcut/privacy/local/mending.hpp"
#include "roughcut/privacy/local/parts.hpp"
#include "roughcut/privacy/local/share_of_k.hpp"

namespace roughcut::local {
namespace {

/// The work for each row falls on a large table, down to a floor that keeps the job linear.
double effort_for_each_row(double effort, std::size_t distinct_rows) {
  constexpr double most_effort = 1e6;
  constexpr double large_table = 100'000;
  constexpr double least_share = 0.1;
  return std::min(effort, most_effort) *
         std::clamp(large_table / static_cast<double>(distinct_rows), least_share, 1.0);
}

RowGroups group_parts(const Source& source, Parts parts, double effort, const Deadline& deadline,
                      ShareOfK& share_of_k, Job& job) {
  const BlindGrouping blind(source);
  std::vector<RowGroups> found(parts.rows.size());
  std::vector<double> rows_from(found.size() + 1);
  for (std::size_t index = found.size(); index-- > 0;) {
    rows_from[index] = rows_from[index + 1] + static_cast<double>(parts.rows[index].size());
  }
  const auto group_part = [&](std::size_t index, std::size_t worker) {
    RowSet rows;
    for (const Row row : std::exchange(parts.rows[index], {})) {
      rows.push_back({.row = row, .weight = source.rows().weight(row)});
    }
    if (index >= job.threads() && deadline.passed())
      return found[index].groups.push_back(std::move(rows));
    const double share = static_cast<double>(job.threads() * rows.size()) / rows_from[index];
    Search search(worker, job);
    found[index] = blind.run(std::move(rows), search, effort, deadline.share(share));
    share_of_k.add(index, found[index].groups, search);
    job.advance(1 - rows_from[index + 1] / rows_from[0]);
  };
  // A single part keeps the threads for its own steps.
  if (found.size() == 1) {
    group_part(0, 0);
  } else {
    job.parallel_for(found.size(), group_part);
  }
  RowGroups all;
  for (RowGroups& part : found) {
    std::ranges::move(part.groups, std::back_inserter(all.groups));
    all.rows_in_view += part.rows_in_view;
  }
  return all;
}

}  // namespace
}  // namespace roughcut::local

namespace roughcut {

Grouping group_rows(const GroupingProblem& problem, Job& job) {
  using namespace local;
  if (problem.rows.size() == 0) return label_groups(problem, {}, job);
  const Source source(problem, job);
  if (!source.all_rows().meet(problem.requirements)) {
    throw UnsafeError("no release can meet the policy: all the rows together do not");
  }
  Parts parts = halve_into_parts(source, job);
  const double effort = effort_for_each_row(problem.effort, parts.distinct_rows);
  std::atomic<bool> hurried = job.out_of_time();
  const Deadline deadline(job, hurried);
  ShareOfK share_of_k(source, parts.rows.size());
  RowGroups found = group_parts(source, std::move(parts), effort,
                                deadline.share(source.has_people() ? 0.85 : 0.95), share_of_k, job);
  if (source.has_people()) mend_for_people(source, found, effort, deadline.share(1), job);

  Grouping result = label_groups(problem, found.groups, job);
  // A row may have been in view at several steps.
  result.rows_in_view = std::min(found.rows_in_view, source.rows_with_secret());
  if (const std::optional<double> share = share_of_k.estimate())
    result.cost_of_k = *share * result.cost;
  result.hurried = hurried || job.out_of_time();
  return result;
}

}  // namespace roughcut
