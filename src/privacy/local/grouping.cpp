#include "roughcut/privacy/local/grouping.hpp"

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/local/search.hpp"

namespace roughcut {
namespace {

using local::Groups;
using local::Units;

/// Deals each unit's rows to the groups that hold its copies.
std::vector<Grouping::Share> deal_rows(const GroupingProblem& problem, const Units& units,
                                       const Groups& groups) {
  const auto weight = [&](Row row) { return problem.weights.empty() ? 1 : problem.weights[row]; };
  struct Dealt {
    std::size_t rows = 0;
    Count of_next_row = 0;
  };
  std::vector<Dealt> dealt(units.size());
  std::vector<Grouping::Share> shares;
  shares.reserve(problem.rows);
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const local::Member member : groups[group]) {
      Dealt& done = dealt[member.unit];
      for (Count left = units.load(member).rows(); left > 0;) {
        const Row row = units.rows(member.unit)[done.rows];
        const Count taken = std::min(left, weight(row) - done.of_next_row);
        shares.push_back({row, group, taken});
        left -= taken;
        done.of_next_row += taken;
        if (done.of_next_row == weight(row)) done = {done.rows + 1, 0};
      }
    }
  }
  std::ranges::stable_sort(shares, {}, &Grouping::Share::row);
  return shares;
}

}  // namespace

Grouping group_rows(const GroupingProblem& problem, Job& job) {
  Grouping result{.nodes = std::vector<std::vector<Node>>(problem.columns.size())};
  if (problem.rows == 0) return result;
  const Units units(problem, job);
  if (!units.limits().met_by(units.tally(units.everyone()))) {
    throw UnsafeError("no release can meet the policy: all the rows together do not");
  }

  const auto [groups, saving] = search_groups(units, problem.effort, job);
  result.groups = groups.size();
  result.shares = deal_rows(problem, units, groups);
  for (const local::Group& group : groups) {
    const std::vector<Node> nodes = units.common_nodes(group);
    for (std::size_t column = 0; column < nodes.size(); ++column) {
      result.nodes[column].push_back(problem.columns[column].costs->released_as(nodes[column]));
    }
  }
  for (std::size_t index = 0; index < problem.columns.size(); ++index) {
    const GroupingColumn& column = problem.columns[index];
    double cost = 0;
    for (const auto [row, group, weight] : result.shares) {
      cost += static_cast<double>(weight) *
              column.costs->cost(column.codes[row], result.nodes[index][group]);
    }
    result.cost += cost;
  }
  result.start_cost = result.cost + saving;
  return result;
}

}  // namespace roughcut
