#pragma once

#include <vector>

#include "roughcut/privacy/breaches/widening.hpp"
#include "roughcut/search/search.hpp"

namespace roughcut {

/// How hard to look.
struct Thoroughness {
  /// For the pattern search that lists short breaches, in rows visited.
  double work = 0;
  /// If nothing quick finds a breach, search until one is found or none can exist.
  bool exhaustive = true;
};

struct Breaches {
  std::vector<Breach> found;
  bool safe = false;      ///< Proven. If none were found, only an exhaustive search promises this.
  bool complete = false;  ///< Some were found, and every breach is at least as special as one.
};

/// Decides whether anything breaks the policy, and collects many general breaches if so. The steps
/// get dearer: no suspect group proves safety; then come short patterns; then suspect groups,
/// widened, which settles any table under a policy without support, length or people; and only then
/// a full search.
Breaches find_breaches(const Population& population, const Thresholds& thresholds,
                       Thoroughness thoroughness, Job& job);

/// The pattern search for the most general breaches of one cause, counted in rows.
Query breach_query(const Thresholds& thresholds, Leak::Cause cause, std::size_t max_length);

/// The greatest length at which a pattern search should cost no more than `work`. It is the
/// thresholds' own `max_length` if that search would be complete, and 0 only if there are too many
/// conclusions to search at all.
std::size_t affordable_length(const ItemRows& rows, const Thresholds& thresholds, double work);

/// The breach that a rule of that search stands for.
Breach breach_of(const RuleView& rule, Leak::Cause cause);

/// The first `most` breaches that the pattern search finds. People are not counted.
std::vector<Breach> search_breaches(const ItemRows& rows, const Query& query, std::size_t most,
                                    Job& job);

}  // namespace roughcut
