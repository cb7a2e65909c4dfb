#pragma once

#include "roughcut/privacy/marks/mark_table.hpp"

namespace roughcut {

/// A secret that names values is one mark.
void mark_named_values(const SecretToMark& given, MarkTable& marks);

}  // namespace roughcut
