#pragma once

#include <span>
#include <string>

#include "roughcut/privacy/policy_file.hpp"
#include "roughcut/taxonomy/inspect.hpp"

namespace roughcut {

/// A policy file that gives each column a place by its role, and lacks only the secret. It holds no
/// cell's value. `reading` are the options that the table was read with, which the file repeats.
std::string policy_draft(const Inspection& inspection, std::span<const Setting> reading);

}  // namespace roughcut
