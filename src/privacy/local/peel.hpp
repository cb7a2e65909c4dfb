#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Splits a safe group from the top down: the members under one node part from the rest, for as
/// long as that leaves both safe. It takes a pass over the group for each split, and so suits
/// groups that are a small multiple of k.
Groups peel(const Units& units, Group block, Job& job);

}  // namespace roughcut::local
