#pragma once

#include "roughcut/privacy/marks/mark_table.hpp"

namespace roughcut {

/// With `--target COL`, each value is a mark.
void mark_each_value(const SecretToMark& given, MarkTable& marks);

}  // namespace roughcut
