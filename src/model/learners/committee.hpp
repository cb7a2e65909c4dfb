#pragma once

#include <vector>

#include "roughcut/model/learners/booster.hpp"

namespace roughcut::learners {

/// Rules whose weights add up to each label's score.
struct Vote {
  std::vector<WeightedRule> rules;
  std::vector<double> intercepts;
  bool converged = false;  ///< More rules would not have helped.
};

/// The mean of a few boosters, each of which holds out a different part of the examples. Their
/// loss on those parts says when to stop, and by how much to scale the scores so that the
/// probabilities are calibrated. `effort` bounds the time, as in LiteralSearch::effort.
Vote boost_committee(const Sample& sample, const DraftLimits& limits, std::size_t max_rules,
                     double effort, Job& job);

}  // namespace roughcut::learners
