#pragma once

#include <string>

#include "roughcut/privacy/apply.hpp"
#include "roughcut/privacy/hide_result.hpp"

namespace roughcut {

/// Summaries for programs. None holds the released rows.
std::string audit_json(const AuditResult& result);
std::string hide_json(const HideResult& result);
std::string apply_json(const ApplyResult& result);

/// The leaks as a rule table, with the further columns `cause` and `rows`.
std::string audit_csv(const AuditResult& result);
/// A line for each known column, with its loss.
std::string hide_csv(const HideResult& result);
/// A line for each column that had cells with no rule.
std::string apply_csv(const ApplyResult& result);

}  // namespace roughcut
