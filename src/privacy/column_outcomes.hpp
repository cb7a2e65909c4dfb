#pragma once

#include <vector>

#include "roughcut/privacy/recoding.hpp"

namespace roughcut {

/// What the recoding does to each known column.
std::vector<ColumnOutcome> column_outcomes(std::span<const PricedColumn> columns,
                                           const Recoding& recoding, LossMeasure measure, Job& job);

}  // namespace roughcut
