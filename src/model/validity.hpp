#pragma once

#include "roughcut/model/learn.hpp"

namespace roughcut {

/// Classifying by validity (Mollestad and Skowron, 1996): the default rules with their blocks, the
/// most confident first; on a tie the larger count, then the shorter rule, then the first label.
/// The list ends at the empty rule of the commonest label, which always matches.
///
/// With --min-support the model is exactly that. Without it, the rules of a large or wide table
/// would be past counting, so the work is bounded, and a notice says which bound was met: rules are
/// mined from a sample of rows and up to a length that the number of columns allows, each label
/// keeps those with the largest counts, and each rule its first blocks. Counts are of all rows.
Model learn_validity(const Training& training, const LearnOptions& options, Job& job,
                     bool announce);

}  // namespace roughcut
