#pragma once

#include <optional>
#include <string>

#include "roughcut/privacy/subject.hpp"

namespace roughcut {

/// An audit reads `1` and `1.0` as one value, but a reader sees two labels. If the subject's groups
/// might not be safe as the sheet spells them, this names a known column with such a value.
std::optional<std::string> column_with_telling_spellings(const Sheet& sheet,
                                                         const Subject& subject);

/// A known column with two spellings of a value, whether or not they tell.
std::optional<std::string> column_with_two_spellings(const Sheet& sheet, const Subject& subject);

/// Throws InputError if a column is given, in place of calling the subject safe.
void refuse_spellings_in(const std::optional<std::string>& column, const Subject& subject);

}  // namespace roughcut
