#pragma once

#include <string>
#include <string_view>

#include "roughcut/privacy/plan.hpp"

namespace roughcut {

/// The versioned JSON that docs/plans.md describes.
std::string plan_to_json(const Plan& plan);

/// Throws InputError, naming `source`, if the text is damaged, newer, or not a plan.
Plan plan_from_json(std::string_view text, const std::string& source);

}  // namespace roughcut
