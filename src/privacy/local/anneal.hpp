#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// A stretch of cooling.
struct Cooling {
  double from = 0;  ///< Temperatures, as costs.
  double to = 0;
  std::size_t sweeps = 0;  ///< Each tries one change for each piece.
  std::uint64_t seed = 0;
};

/// Simulated annealing on safe groups, which stay safe after every change: a piece moves, two swap,
/// a group is dissolved among its neighbours, or one is made from pieces that
/// others can spare.
Groups anneal(const Units& units, Groups groups, const Cooling& cooling, Job& job);

}  // namespace roughcut::local
