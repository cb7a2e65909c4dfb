#pragma once

#include <vector>

#include "roughcut/privacy/breaches/widening.hpp"

namespace roughcut {

/// Up to `most` breaches, counted in people as well as rows; none only if there are none. The
/// pattern search cannot do this, since it adds up weights, and a person with rows in two groups is
/// still one person. This is a plain depth-first search that follows only sets which match a
/// suspect group.
std::vector<Breach> search_people(const Population& population, const Thresholds& thresholds,
                                  const Suspects& suspects, std::size_t most, Job& job);

}  // namespace roughcut
