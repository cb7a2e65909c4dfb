#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

struct Found {
  Groups groups;
  double saving = 0;  ///< How much less they cost than the groups that the search started from.
};

/// The cheapest safe groups found with that effort. All units together must be safe.
Found search_groups(const Units& units, double effort, Job& job);

}  // namespace roughcut::local
