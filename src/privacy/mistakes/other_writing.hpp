#pragma once

#include <span>
#include <string>

#include "roughcut/privacy/plan.hpp"

/// A later batch may write a column in a way that its own cells do not give away: shares for
/// percentages, or codes without their leading zeros.
namespace roughcut {

/// Sets the plan's `scale` and `digits` from its source.
void note_writing(ColumnPlan& plan, const Column& column);

/// Throws InputError if a rule or a secret would then take a cell for another. There is a column
/// for each of the plan's.
void refuse_other_writing(const Plan& plan, std::span<const Column> columns,
                          const std::string& source);

}  // namespace roughcut
