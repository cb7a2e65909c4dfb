#include "roughcut/privacy/local/borders.hpp"

#include <algorithm>

namespace roughcut {
namespace {

/// For each n, what the rows of the first n bins pay in random pairs, or those of the last n. Two
/// rows pay the widest gap between them, so a stack of falling gaps holds the sum for a new bin.
std::vector<double> paid_in_pairs(std::span<const Bin> bins, bool from_front) {
  std::vector<double> paid(bins.size() + 1);
  std::vector<Bin> stack;
  double to_earlier = 0;
  double pairs = 0;
  double weight = 0;
  const auto bin = [&](std::size_t at) { return bins[from_front ? at : bins.size() - 1 - at]; };
  for (std::size_t at = 0; at < bins.size(); ++at) {
    if (at > 0) {
      Bin reached{bin(at - 1).weight, bin(from_front ? at : at - 1).gap};
      for (; !stack.empty() && stack.back().gap <= reached.gap; stack.pop_back()) {
        to_earlier -= stack.back().weight * stack.back().gap;
        reached.weight += stack.back().weight;
      }
      stack.push_back(reached);
      to_earlier += reached.weight * reached.gap;
    }
    pairs += bin(at).weight * to_earlier;
    weight += bin(at).weight;
    paid[at + 1] = 2 * pairs / std::max(weight - 1, 1.0);
  }
  return paid;
}

}  // namespace

double gap_between(Code first, Code second, const Taxonomy& taxonomy, const CellCosts& costs) {
  if (first == second) return 0;
  const Node both = taxonomy.common_ancestor(first, second);
  const auto rise = [&](Code value) { return costs.cost(value, both) - costs.cost(value, value); };
  return (rise(first) + rise(second)) / 2;
}

std::vector<double> border_worths(std::span<const Bin> bins) {
  const std::vector<double> front = paid_in_pairs(bins, true);
  const std::vector<double> back = paid_in_pairs(bins, false);
  double whole = 0;
  for (const Bin bin : bins) whole += bin.weight;
  std::vector<double> worths(bins.size());
  double before = 0;
  for (std::size_t at = 1; at < bins.size(); ++at) {
    before += bins[at - 1].weight;
    if (bins[at].gap == 0 || std::min(before, whole - before) < least_side * whole) continue;
    worths[at] = std::max(front.back() - front[at] - back[bins.size() - at], 0.0);
  }
  return worths;
}

}  // namespace roughcut
