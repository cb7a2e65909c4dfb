#pragma once

#include <functional>

#include "roughcut/job/job.hpp"
#include "roughcut/search/query.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// Takes the rules that a search finds, a batch at a time and never two batches at once. The rules
/// and their order are the same at any number of threads. It returns false to end the search.
using RuleSink = std::function<bool(const RuleList&)>;

/// Finds the rules for each conclusion in turn, the empty rule included.
void search(const ItemRows& rows, const Query& query, Job& job, const RuleSink& sink);

/// The `most` rules with the largest count. Ties go by confidence, then length, then `before`, or
/// the items if that is empty. Only rules that `accept` passes, if it is given, are considered.
RuleList search_top(const ItemRows& rows, const Query& query, std::size_t most, Job& job,
                    const std::function<bool(const RuleView&, const RuleView&)>& before = {},
                    const std::function<bool(const RuleView&)>& accept = {});

}  // namespace roughcut
