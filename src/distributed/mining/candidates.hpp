#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut::distributed {

/// Rules to be counted, one after another: each is its length, its items and its conclusion. They
/// are sorted by just those numbers, so rules that differ only in their last item stand together.
using Candidates = std::vector<std::uint32_t>;

/// For each candidate, the rows that it covers, and then those of them with its conclusion. The
/// counts of several parts add up.
std::vector<Count> count_in_part(const Candidates& candidates, const ItemRows& rows, Job& job);

}  // namespace roughcut::distributed
