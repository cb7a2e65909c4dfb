#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Makes safe groups of `groups` and `loose` together, which must be safe as a whole. The members
/// of unsafe groups come loose too. Each loose piece joins the group that it costs least and leaves
/// safe; those that none can take stay together, with as many groups as that needs. Returns no
/// groups if they are too many to lay out.
Groups settle(const Units& units, Groups groups, Group loose, Job& job);

}  // namespace roughcut::local
