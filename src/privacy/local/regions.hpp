#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Both functions halve a set again and again, each time between two values of the column in which
/// that makes the halves most alike, as judged on a sample.

/// Splits a safe group into safe blocks of similar units, where it can until each has at most
/// `most` members. At the time limit it leaves the blocks as they are.
Groups split_into_blocks(const Units& units, Group group, std::size_t most, Job& job);

/// Deals groups into regions of similar groups, each with at most `most` members in all, or else
/// only a few groups. Another seed draws other borders.
std::vector<Groups> deal_into_regions(const Units& units, Groups groups, std::size_t most,
                                      std::uint64_t seed, Job& job);

}  // namespace roughcut::local
