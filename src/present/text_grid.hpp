#pragma once

#include <string>
#include <vector>

namespace roughcut {

/// Lines of cells, all of one length.
using TextGrid = std::vector<std::vector<std::string>>;

/// The cells made safe for a terminal and lined up: the first column left, the others right.
std::string grid_text(const TextGrid& grid);

}  // namespace roughcut
