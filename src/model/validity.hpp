#pragma once

#include "roughcut/model/learn.hpp"

namespace roughcut {

/// Classifying by validity (Mollestad and Skowron, 1996): the default rules with their blocks, the
/// most confident first; on a tie the larger count, then the shorter rule, then the first label.
/// The list ends at the empty rule of the commonest label, which always matches.
///
/// With --min-support the model is exactly that, over the columns that are no identifiers. Without
/// it, the rules of a large or wide table would be past counting, so the work is bounded, and a
/// notice says which bound was met: rules are mined from a sample of rows, each label keeps those
/// with the largest counts that a fixed amount of search finds, and each rule keeps its first
/// blocks. Counts are always of all rows.
Model learn_validity(const Training& training, const LearnOptions& options, Job& job,
                     bool announce);

/// Orders counted rules, most valid first, and drops those that could never decide or that the
/// options exclude. The last rule, which has no conditions, stays last.
void rank_by_validity(std::vector<ModelRule>& rules, const LearnOptions& options);

}  // namespace roughcut
