#pragma once

#include "roughcut/privacy/marks/mark_table.hpp"

namespace roughcut {

/// With `--target COL`, each node of similar values is a mark if its share of the table is at most
/// half the bound; of nested ones only the highest, which implies the others.
void mark_similar_values(const SecretToMark& given, MarkTable& marks);

}  // namespace roughcut
