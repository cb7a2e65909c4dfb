#pragma once

#include "roughcut/search/branch.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

/// Visits the whole search tree on all of the job's threads. Unless `in_order`, rules may reach the
/// sink in any order. Returns the sum of Branch::work.
std::size_t traverse(const SearchSpace& space, bool in_order, Job& job, const RuleSink& sink);

}  // namespace roughcut
