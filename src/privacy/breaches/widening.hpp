#pragma once

#include <memory>
#include <vector>

#include "roughcut/privacy/breaches/population.hpp"
#include "roughcut/privacy/exposure.hpp"

namespace roughcut {

/// A set of conditions that breaks a policy.
struct Breach {
  std::vector<Item> items;  ///< In increasing order.
  Leak::Cause cause = Leak::Cause::bound;
  Exposure exposure;
  /// For that cause, and then the items are all of its groups'. Millions of breaches have none.
  std::shared_ptr<const LinkedGroups> link;
};

/// What the rows that have these counts give away for that cause, if they break the policy for it.
/// A bound is one of `secret`'s, if that is given.
std::optional<Exposure> broken_by(const GroupCounts& counts, const Requirements& requirements,
                                  Leak::Cause cause, std::optional<Code> secret = std::nullopt);

/// Makes breaches as general as single steps can: afterwards no one condition can be dropped, or
/// raised to an ancestor, for the secret that it gives away. Starts that do not break the policy
/// for their cause, or that end up too long, are left out, and so are the last ones if memory is
/// short. Each costs a few passes over one bitmap for each of its conditions, so this finds a leak
/// where a full search would not end.
std::vector<Breach> widened(const Population& population, const Requirements& requirements,
                            std::vector<Breach> starts, Job& job);

/// Starts for `widened`: the items of up to `most` suspect groups, picked by their hashes.
std::vector<Breach> starts_among(const Population& population, const Suspects& suspects,
                                 Leak::Cause cause, std::size_t most);

}  // namespace roughcut
