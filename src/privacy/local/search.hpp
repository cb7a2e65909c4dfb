#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// The cheapest safe groups found with that effort. All units together must be safe, and so must
/// each group of `rival`, which may be empty; the result never costs more than it.
Groups search_groups(const Units& units, Groups rival, double effort, Job& job);

}  // namespace roughcut::local
