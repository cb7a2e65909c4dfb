#pragma once

#include <optional>

#include "roughcut/privacy/breaches/breaches.hpp"

namespace roughcut {

/// The audit of a subject that has been read. `itemized` is filled in only if the groups alone do
/// not prove safety, and is used if it is already there.
AuditResult audit_subject(const Subject& subject, const AuditOptions& options,
                          Thoroughness thoroughness, std::optional<ItemizedSubject>& itemized,
                          Job& job);

/// The policy, and the other options that were given.
std::vector<Setting> settings_of(const Policy& policy, const AuditOptions& options);

/// What breaks the policy, as a clause: "age = 91 matches only 2 rows".
std::string leak_text(const Leak& leak, bool baskets);

}  // namespace roughcut
