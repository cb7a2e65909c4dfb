#pragma once

#include "roughcut/privacy/subject.hpp"

namespace roughcut {

/// Throws InputError, naming the fix, for data that could pass the policy and still leak. `source`
/// is the sheet that the subject was read from. Without it, the subject is a census, and only the
/// checks are made that need no more than each column's counts.
void refuse_mistakes(const Subject& subject, const Sheet* source, const AuditOptions& options,
                     Job& job);

/// The two checks that need whole rows. The second is for one known column.
void refuse_person_spelled_twice(const Subject& subject);
void refuse_repeated_person(const Subject& subject, std::size_t index, const AuditOptions& options);

/// The columns to which --role gives a role that names nobody.
std::vector<std::string> describing_columns(const Subject& subject, const AuditOptions& options);

/// The source's ignored columns that nobody vouches for, any of which may be a person's identifier.
std::vector<std::size_t> ignored_suspects(const Subject& subject, const Sheet& source,
                                          const AuditOptions& options);

}  // namespace roughcut
