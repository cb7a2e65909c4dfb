#pragma once

#include <vector>

#include "roughcut/model/learners/draft.hpp"
#include "roughcut/model/learners/evidence.hpp"

namespace roughcut::learners {

struct ListedRule {
  Draft draft;
  Code label = 0;
  Slots slots;  ///< Those that it matches, unblocked.
};

/// An ordered list of rules, while it is being learned.
struct DraftList {
  std::vector<ListedRule> rules;
  Code fallback = 0;  ///< The label for what no rule decides.
};

/// For each place in the list and for its end, the slots that the rules from there on get right.
std::vector<Slots> right_from_each_place(const Sample& sample, const DraftList& list);

/// The mass of the slots that have `label`, among those in both sets.
Mass mass_of(const Sample& sample, Code label, const Slots& a, const Slots& b);

/// What a rule for `label` would set right and wrong, among the slots that `reach` its place,
/// where the rules after it get `right` right.
void gather_evidence(const Sample& sample, Code label, const Slots& reach, const Slots& right,
                     Evidence& evidence);

/// For each place from the first to the end, what putting `rule` there would gain, less what it
/// would gain at the end.
std::vector<Mass> gains_by_place(const Sample& sample, const DraftList& list,
                                 const ListedRule& rule);

}  // namespace roughcut::learners
