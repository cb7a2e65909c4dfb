#pragma once

#include "roughcut/present/format.hpp"
#include "roughcut/taxonomy/hierarchy.hpp"

namespace roughcut {

/// As a taxonomy file, or in JSON as a list of lines. The text form is the same file with control
/// characters spelled out.
void write_hierarchy(const Hierarchy& hierarchy, Format format, const Write& write);

}  // namespace roughcut
