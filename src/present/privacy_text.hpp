#pragma once

#include <string>

#include "roughcut/privacy/apply.hpp"
#include "roughcut/privacy/hide_result.hpp"

namespace roughcut {

/// What the policy promises, or demands of unsafe data, of its groups. It is not escaped.
std::string promise_text(const AuditResult& audit);
/// What that does not promise.
std::string limits_text(const AuditResult& audit);

/// Whether k or the bound caused most of the loss, in one sentence; empty if nothing was lost.
std::string cause_text(const HideResult& result);
/// Whether a local release's groups are blind. Like the next, it is a sentence, or empty.
std::string in_view_text(const HideResult& result);
/// The cells of known columns that show a secret.
std::string secret_cells_text(const HideResult& result);

/// Summaries for a terminal.
std::string audit_text(const AuditResult& result);
std::string hide_text(const HideResult& result);
std::string apply_text(const ApplyResult& result);

}  // namespace roughcut
