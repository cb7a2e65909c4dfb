#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/loss.hpp"

/// Where to halve a set of rows, so that few groups would want to reach across. A *border* lies
/// between two values of one column, in the order of its taxonomy. This is Mondrian (LeFevre,
/// DeWitt and Ramakrishnan, 2006), stopped early.
namespace roughcut {

/// What two rows with these values pay, each, if they share a group.
double gap_between(Code first, Code second, const Taxonomy& taxonomy, const CellCosts& costs);

/// The rows with one value, or with a stretch of values.
struct Bin {
  double weight = 0;
  double gap = 0;  ///< To the bin before.
};

/// Lopsided halves would need too many rounds.
inline constexpr double least_side = 1.0 / 12;

/// For each bin, the worth of a border before it: how much less all the rows would pay if each were
/// paired with a random one from its own side, and not from either. It is 0 where a side would have
/// under `least_side` of the weight.
std::vector<double> border_worths(std::span<const Bin> bins);

}  // namespace roughcut
