#pragma once

#include <optional>

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Regroups the members of `start` by Lagrangian relaxation of "each copy is in exactly one group".
///
/// Each unit gets a price. A tuple of nodes takes the safe group whose prices exceed its cost by
/// the most, if any does. Prices rise on what is left unsold and fall on what is sold twice, so
/// rare rows come to pay for their fillers, and target rows for those that dilute them. Tuples are
/// sought afresh a few times as the prices settle (column generation). Prices alone would leave the
/// same lots in dispute for ever; inertia that grows with each dispute ends that, much as in
/// Wedelin's heuristic for set partitioning (1995). So that inertia does not freeze a poor choice,
/// a tuple can replace a similar one in a single step (bidder.hpp), and the gains that it still
/// hides are sought in trials (trials.hpp). The few lots left over are placed greedily.
///
/// `pace` scales the work. The groups are safe, but need not beat `start`. There are none if the
/// table has too many tuples to search, a unit has too many copies, or the pace is too low to
/// begin.
std::optional<Groups> auction(const Units& units, const Groups& start, double pace, Job& job);

}  // namespace roughcut::local
