#include "roughcut/privacy/local/peel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace roughcut::local {
namespace {

struct Split {
  double score = 0;
  std::size_t column = 0;
  Node node = 0;
};

/// Those that leave k people on each side, by the height saved for each bit of the split's entropy.
std::vector<Split> splits_of(const Units& units, const Group& group) {
  struct Under {
    Count people = 0;
    double mass = 0;
  };
  std::vector<Split> splits;
  const std::vector<Node> tops = units.common_nodes(group);
  const Count people = units.tally(group).people;
  for (std::size_t column = 0; column < tops.size(); ++column) {
    std::unordered_map<Node, Under> nodes;
    for (const auto [unit, copies] : group) {
      const double mass = units.mass(unit, column) * static_cast<double>(copies);
      for (Node node = units.node(unit, column); node != tops[column];
           node = units.taxonomy(column).parent(node)) {
        Under& under = nodes[node];
        under = {under.people + copies, under.mass + mass};
      }
    }
    for (const auto& [node, under] : nodes) {
      if (std::min(under.people, people - under.people) < units.limits().k) continue;
      const double share = static_cast<double>(under.people) / static_cast<double>(people);
      const double bits = -share * std::log2(share) - (1 - share) * std::log2(1 - share);
      const double saved =
          under.mass * (units.height(column, tops[column]) - units.height(column, node));
      if (saved > 0) splits.push_back({saved / bits, column, node});
    }
  }
  std::ranges::sort(splits, std::greater{}, [](const Split& split) {
    return std::tuple(split.score, split.column, split.node);
  });
  return splits;
}

std::optional<std::array<Group, 2>> safe_halves(const Units& units, const Group& group) {
  constexpr std::size_t splits_tried = 32;
  std::vector<Split> splits = splits_of(units, group);
  splits.resize(std::min(splits.size(), splits_tried));
  const auto safe = [&](const Group& half) { return units.limits().met_by(units.tally(half)); };
  for (const auto [score, column, node] : splits) {
    std::array<Group, 2> halves;
    for (const Member member : group) {
      const bool under = units.taxonomy(column).at_or_under(units.node(member.unit, column), node);
      halves[under].push_back(member);
    }
    if (std::ranges::all_of(halves, safe)) return halves;
  }
  return std::nullopt;
}

}  // namespace

Groups peel(const Units& units, Group block, Job& job) {
  Groups groups;
  groups.push_back(std::move(block));
  for (std::size_t at = 0; at < groups.size() && !job.out_of_time();) {
    job.check_all_but_time();
    if (auto halves = safe_halves(units, groups[at])) {
      groups[at] = std::move((*halves)[0]);
      groups.push_back(std::move((*halves)[1]));
    } else {
      ++at;
    }
  }
  return groups;
}

}  // namespace roughcut::local
