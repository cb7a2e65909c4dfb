#pragma once

#include <vector>

#include "roughcut/model/training.hpp"

namespace roughcut {

/// A short ordered list of default rules with blocks.
///
/// The list is searched as a whole, for the rows that it gets right, as they are and with cells
/// blanked, less a price for each condition. The blanked copies are what earns a general rule its
/// place behind a specific one. The price grows with the errors that remain, since in a noisy
/// table a small gain is likely to be chance. The search is annealed, and proves no optimum.
std::vector<ModelRule> learn_compact(const Training& training, Job& job);

}  // namespace roughcut
