#pragma once

#include <optional>
#include <utility>

#include "roughcut/model/model.hpp"
#include "roughcut/rules/rule.hpp"

/// The ranges of written rules, in a model's terms.
namespace roughcut {

/// From the first, and below the second.
using HalfOpen = std::pair<double, double>;

/// On the scale of a column of that kind, where 2024 may be a year. Nothing if the range is on
/// another scale.
std::optional<HalfOpen> bounds_on(Kind kind, const Range& range);

/// The split's label if the range is its own, and the other if it is the opposite.
std::optional<Code> label_of_range(const Split& split, const Range& range);

}  // namespace roughcut
