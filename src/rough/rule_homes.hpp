#pragma once

#include <vector>

#include "roughcut/rough/walk.hpp"

namespace roughcut {

/// For each default rule, the first projection of the walk that has it.
///
/// A certain rule is already a rule with all the columns. Any other is a rule only where its rows
/// are one class; the widest such projection has the columns on which those rows all agree, and
/// the walk always gets there. Column c's code v is the item `first_items[c] + v`.
std::vector<std::size_t> rule_homes(const RuleList& rules, std::span<const Item> first_items,
                                    const DecisionTable& table,
                                    std::span<const Projection> projections, Job& job);

}  // namespace roughcut
