#pragma once

#include <cstddef>

namespace roughcut {

/// The bytes that this process holds in memory now.
std::size_t resident_bytes();

/// The bytes that it could take on top of those: the least of what the machine, its control group
/// and its address-space limit leave.
std::size_t available_bytes();

}  // namespace roughcut
