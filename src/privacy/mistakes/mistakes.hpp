#pragma once

#include "roughcut/privacy/subject.hpp"

namespace roughcut {

/// Throws InputError, naming the fix, for a table that could pass the policy and still leak.
/// Without `whole_rows`, it makes only the checks that need no more than each column's counts.
void refuse_mistakes(const Subject& subject, const AuditOptions& options, Job& job,
                     bool whole_rows = true);

/// The two checks that need whole rows. The second is for one known column.
void refuse_person_spelled_twice(const Subject& subject);
void refuse_repeated_person(const Subject& subject, std::size_t index);

/// Whether a target value stands in the known column as the same kind of code, as in a second
/// diagnosis. If so, it returns that value. Another yes/no flag, or a count that happens to reach
/// the same number, is not of that kind. `is_target` has an entry for each of `target`'s values.
std::optional<std::string> shared_target_code(const Column& target,
                                              const std::vector<bool>& is_target,
                                              const Column& known,
                                              std::span<const Count> weights = {});

/// Why the column looks like a person's identifier that repeats, if it does: its name, or the
/// other columns that each of its many values fixes. With `persons`, which has an entry for each
/// row, a value repeats only if two of those share it.
std::optional<std::string> why_repeated_person(const Table& table, std::size_t index,
                                               std::span<const Code> persons);

/// The text as one word of a shell command, for a fix that the user can paste.
std::string shell_word(const std::string& text);

}  // namespace roughcut
