#include "roughcut/privacy/local/cluster_tree.hpp"

#include <algorithm>
#include <utility>

namespace roughcut::local {
namespace {

/// A class of equal rows in clusters of the least size, then of twice that, and so on, so that a
/// small cluster near it can be paired with a part of its own size.
void chop(const Units& units, const Group& group, Groups& clusters) {
  constexpr int of_each_size = 6;
  constexpr int most_made = 6 * of_each_size;
  Count left = units.counts(group).size();
  Count size = units.requirements().k;
  Count filled = 0;
  int made = 0;
  clusters.emplace_back();
  for (auto [unit, copies] : group) {
    const Count each = units.counts(unit).size();
    while (copies > 0) {
      if (filled >= size && left >= size) {
        if (++made % of_each_size == 0 && left >= 2 * size) size *= 2;
        if (made == most_made) size = left;
        clusters.emplace_back();
        filled = 0;
      }
      const Count lacking = size - filled;
      const Count taken =
          lacking <= 0 || left - lacking < size ? copies : std::min(copies, lacking);
      clusters.back().push_back({unit, taken});
      copies -= taken;
      filled += taken * each;
      left -= taken * each;
    }
  }
}

}  // namespace

ClusterTree::ClusterTree(const Units& units, Search& search, double effort,
                         const Deadline& deadline) {
  Groups found{units.members()};
  if (units.safe(found[0]))
    found = search.run(units, units.members(), {}, effort, deadline.share(0.9));
  Groups leaves;
  for (Group& group : found) {
    if (units.cost(group) == 0) {
      chop(units, group, leaves);
    } else {
      leaves.push_back(std::move(group));
    }
  }
  clusters_.resize(leaves.size());
  uniform_.resize(leaves.size(), true);

  Level level{units.to_pair(leaves)};
  for (std::uint32_t index = 0; index < leaves.size(); ++index) {
    level.clusters.push_back(index);
    level.sizes.push_back(units.counts(leaves[index]).size());
  }
  // Pairs are released whole less often than the smallest clusters are, so that with little effort
  // the greedy start does for them.
  constexpr double least_effort_for_pairs = 0.125;
  const double effort_for_pairs = effort < least_effort_for_pairs ? 0 : effort / 2;
  while (level.clusters.size() > 1) {
    level = pair_up(level, search, effort_for_pairs, deadline.share(0.6));
  }
  std::vector<RowSet> rows = units.rows_of(leaves);
  lay_out(level.clusters[0], rows);
}

ClusterTree::Level ClusterTree::pair_up(const Level& level, Search& search, double effort,
                                        const Deadline& deadline) {
  // Larger clusters wait for the others to grow: halves of unequal size are seldom safe to split.
  std::vector<Count> smallest(2);
  std::ranges::partial_sort_copy(level.sizes, smallest);
  Group to_pair;
  Groups waiting;
  for (Unit unit = 0; unit < level.units.size(); ++unit) {
    if (level.sizes[unit] < 2 * smallest[1]) {
      to_pair.push_back({unit, 1});
    } else {
      waiting.push_back({{unit, 1}});
    }
  }
  Groups groups = search.run(level.units, std::move(to_pair), {}, effort, deadline);
  groups.insert(groups.end(), waiting.begin(), waiting.end());

  Level next{level.units.to_pair(groups)};
  for (const Group& group : groups) {
    next.clusters.push_back(join(level, group));
    Count& size = next.sizes.emplace_back();
    for (const Member member : group) size += level.sizes[member.unit];
  }
  return next;
}

std::uint32_t ClusterTree::join(const Level& level, Group group) {
  if (group.size() == 1) return level.clusters[group[0].unit];
  if (group.size() == 3) {
    // The nearest two become one half.
    const auto cost_without = [&](std::size_t at) {
      return level.units.cost(Group{group[(at + 1) % 3], group[(at + 2) % 3]});
    };
    std::swap(group[0], group[std::ranges::min({0, 1, 2}, {}, cost_without)]);
  }
  const auto middle = group.begin() + std::ssize(group) / 2;
  const std::array halves{join(level, {group.begin(), middle}), join(level, {middle, group.end()})};
  clusters_.push_back({.halves = halves});
  uniform_.push_back(uniform_[halves[0]] && uniform_[halves[1]] && level.units.cost(group) == 0);
  return static_cast<std::uint32_t>(clusters_.size() - 1);
}

void ClusterTree::lay_out(std::uint32_t index, std::vector<RowSet>& leaves) {
  Cluster& cluster = clusters_[index];
  cluster.begin = rows_.size();
  if (cluster.halves) {
    for (const std::uint32_t half : *cluster.halves) lay_out(half, leaves);
  } else {
    rows_.insert(rows_.end(), leaves[index].begin(), leaves[index].end());
  }
  cluster.end = rows_.size();
  if (uniform_[index]) cluster.halves.reset();
}

}  // namespace roughcut::local
