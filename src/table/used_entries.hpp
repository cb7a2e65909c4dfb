#pragma once

#include <cstdint>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// For each entry of the column's dictionary, 1 if some row has it and otherwise 0.
std::vector<std::uint8_t> used_entries(const SheetColumn& column);

}  // namespace roughcut
