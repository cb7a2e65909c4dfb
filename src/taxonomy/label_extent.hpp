#pragma once

#include <optional>
#include <string_view>

#include "roughcut/taxonomy/build.hpp"

/// What a label stands for, read from its text alone, as in a release or a target.
namespace roughcut {

/// `5`, `30 to 34`, `[60-70)`, `from -10 to -6`, `<5`, `>=20000`, `90+`, `Under 18`.
std::optional<Extent> interval_of_label(std::string_view label);

/// A time, a whole day, `2024-03`, `2024-03-*`, `2024-Q1`, `2024`, `2024-*`, `2020 to 2029`, or one
/// of these after a sign such as `<`.
std::optional<Extent> period_of_label(std::string_view label);

}  // namespace roughcut
