#pragma once

#include <span>

#include "roughcut/privacy/marks/mark_table.hpp"

namespace roughcut {

/// A `*` is a blank too, unless the column is one that is generalized.
Blanks blanks_of(const Target& target, const Table& table, std::span<const SecretTarget> secrets);

/// The mark among which the secret's bounds hold. It is "records a value" if some rows may be
/// blank, which is not itself the secret, and others say no in so many words. Otherwise it is
/// `everyone`.
Mark mark_recorded(const SecretToMark& given, MarkTable& marks);

}  // namespace roughcut
