#pragma once

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Splits one safe group into small safe ones. Each grows from a seed, by the piece that costs it
/// least among the next `window`, until both it and what is left are safe. At the time limit, what
/// is left stays one group.
Groups carve(const Units& units, const Group& block, std::size_t window, Job& job);

}  // namespace roughcut::local
