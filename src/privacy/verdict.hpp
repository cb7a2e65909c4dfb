#pragma once

#include <optional>

#include "roughcut/privacy/breaches/breaches.hpp"

namespace roughcut {

/// About a second of searching. It bounds only the list of leaks, never the verdict.
inline constexpr double audit_listing_work = 2e9;

/// The audit of a subject that has been read. `itemized` is filled in only if the groups alone do
/// not prove safety, and is used if it is already there. Without `thoroughness`, no leak is
/// sought, and what the groups do not prove safe is not called so.
AuditResult audit_subject(const Subject& subject, const AuditOptions& options,
                          std::optional<Thoroughness> thoroughness,
                          std::optional<ItemizedSubject>& itemized, Job& job);

/// The policy, and the other options that were given.
std::vector<Setting> settings_of(const Policy& policy, const AuditOptions& options);

/// The part of an audit that says what was audited, with no figures or verdict yet.
AuditResult described(const Subject& subject, const AuditOptions& options);

/// Fails the audit for each column that is finer than the policy allows.
void add_finer_columns(AuditResult& result, const Subject& subject);

/// A breach in words, without its first rows. `groups` has the items of each group of a link.
Leak leak_of(const Subject& subject, const Vocabulary& vocabulary, const GroupCounts& overall,
             const Breach& breach, std::span<const std::vector<Item>> groups = {});

/// What breaks the policy, as a clause: "age = 91 matches only 2 rows".
std::string leak_text(const Leak& leak, bool baskets);

}  // namespace roughcut
