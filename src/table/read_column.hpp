#pragma once

#include "roughcut/table/notation.hpp"

namespace roughcut {

/// As `read_column`, or with `as_labels` as `read_labels`, for a caller that reads many columns and
/// so shares what is found out about the sheet.
Column read_column(const Notation& notation, std::size_t index, bool as_labels);

}  // namespace roughcut
