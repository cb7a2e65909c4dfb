#pragma once

#include "roughcut/present/pages/table.hpp"
#include "roughcut/rules/rule_table.hpp"

/// What the pages of rules, the lattice and reducts share.
namespace roughcut::page {

/// Throws InputError if `only_counted`.
void require_more_than_count(bool only_counted);

std::vector<std::string> conditions_of(const Vocabulary& vocabulary, std::span<const Item> items);

/// The headings for `rule_line`'s cells.
std::vector<std::string> rule_headings(const RuleTable& rules);
Line rule_line(const Vocabulary& vocabulary, const RuleTable& rules, std::size_t index);

/// For cuts.html: a line for each column that was cut into intervals.
Json cuts_json(std::span<const ColumnCuts> cuts);

}  // namespace roughcut::page
