#pragma once

#include <exception>
#include <limits>

#include "roughcut/search/branch.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

struct TooMuchWork : std::exception {};

/// Visits the whole search tree on all of the job's threads. Unless `in_order`, rules may reach the
/// sink in any order. Returns the sum of Branch::work, and throws TooMuchWork past `most_work`.
std::size_t traverse(SearchSpace space, bool in_order, Job& job, const RuleSink& sink,
                     std::size_t most_work = std::numeric_limits<std::size_t>::max());

}  // namespace roughcut
