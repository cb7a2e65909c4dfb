#include "roughcut/privacy/local/labelling.hpp"

#include <algorithm>
#include <numeric>

namespace roughcut::local {
namespace {

/// By row, and then by group. A row that is in a group twice gets one share.
std::vector<RowShare> shares_by_row(const std::vector<RowSet>& groups, std::size_t rows) {
  std::vector<std::size_t> places(rows + 1);
  for (const RowSet& group : groups) {
    for (const RowShare& share : group) ++places[share.row + 1];
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<RowShare> shares(places.back());
  for (std::uint32_t index = 0; index < groups.size(); ++index) {
    for (const RowShare& share : groups[index]) {
      shares[places[share.row]++] = {share.row, index, share.weight};
    }
  }
  std::size_t end = 0;
  for (const RowShare share : shares) {
    if (end > 0 && shares[end - 1].row == share.row && shares[end - 1].group == share.group) {
      shares[end - 1].weight += share.weight;
    } else {
      shares[end++] = share;
    }
  }
  shares.resize(end);
  return shares;
}

struct GroupLabel {
  Node node = 0;
  double mean = 0;
  double cost = 0;
};

GroupLabel label_of(const GroupingColumn& column, const RowSet& group) {
  Node node = column.codes[group[0].row];
  for (const RowShare& share : group) {
    node = column.taxonomy->common_ancestor(node, column.codes[share.row]);
  }
  GroupLabel label{column.costs->released_as(node)};
  if (column.means != nullptr) {
    MeanCosts::Sum sum;
    for (const RowShare& share : group)
      column.means->add(sum, column.codes[share.row], share.weight);
    label.mean = column.means->released(sum);
  }
  for (const RowShare& share : group) {
    const Code value = column.codes[share.row];
    label.cost +=
        static_cast<double>(share.weight) * (column.means ? column.means->cost(value, label.mean)
                                                          : column.costs->cost(value, label.node));
  }
  return label;
}

}  // namespace

double cost_of(const GroupingProblem& problem, const std::vector<RowSet>& groups) {
  double cost = 0;
  for (const GroupingColumn& column : problem.columns) {
    for (const RowSet& group : groups) cost += label_of(column, group).cost;
  }
  return cost;
}

Grouping label_groups(const GroupingProblem& problem, const std::vector<RowSet>& groups, Job& job) {
  const std::size_t width = problem.columns.size();
  Grouping result{.shares = shares_by_row(groups, problem.rows.size()),
                  .groups = groups.size(),
                  .nodes = std::vector<std::vector<Node>>(width),
                  .means = std::vector<std::vector<double>>(width)};
  std::vector<double> costs(width);
  job.parallel_for(width, [&](std::size_t index, std::size_t /*worker*/) {
    job.check_all_but_time();
    const GroupingColumn& column = problem.columns[index];
    for (std::size_t at = 0; at < groups.size(); ++at) {
      // A group's rows lie anywhere in the column.
      constexpr std::size_t ahead = 8;
      __builtin_prefetch(groups[std::min(at + 2 * ahead, groups.size() - 1)].data());
      for (const RowShare& share : groups[std::min(at + ahead, groups.size() - 1)])
        __builtin_prefetch(&column.codes[share.row]);
      const GroupLabel label = label_of(column, groups[at]);
      result.nodes[index].push_back(label.node);
      if (column.means != nullptr) result.means[index].push_back(label.mean);
      costs[index] += label.cost;
    }
  });
  result.cost = std::accumulate(costs.begin(), costs.end(), 0.0);
  return result;
}

}  // namespace roughcut::local
