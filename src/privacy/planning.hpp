#pragma once

#include "roughcut/privacy/global/gates.hpp"
#include "roughcut/privacy/plan.hpp"

namespace roughcut {

/// The released columns, their roles and the policy, with no rules yet.
Plan outline_plan(const Dataset& data, const Subject& subject, const AuditOptions& options);

/// Writes a cut into the outline as rules. They also place values that the data does not have: by
/// the interval or prefix that a built label stands for, or by a given taxonomy's unused lines.
void add_rules(Plan& plan, const Dataset& data, const Subject& subject,
               std::span<const PricedColumn> columns, const RisenNodes& cut);

}  // namespace roughcut
