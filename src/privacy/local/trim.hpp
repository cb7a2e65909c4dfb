#pragma once

#include "roughcut/privacy/local/source.hpp"

namespace roughcut::local {

/// Takes out of a cluster the rows that neither its secrets nor `least_size` need. They have no
/// secret and are drawn at random, so every placement among those that stay is still as likely as
/// any other.
RowSet take_surplus(const Source& source, RowSet& cluster, Count least_size, std::size_t worker);

}  // namespace roughcut::local
