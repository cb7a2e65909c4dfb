#pragma once

#include <vector>

#include "roughcut/table/table.hpp"

namespace roughcut {

/// Round points that give about the same number of rows to each of `intervals`. Equal numbers stay
/// together, so there may be fewer intervals. To be rounder, a point may move by the given share
/// of an interval.
std::vector<double> quantile_points(const Table& table, const Column& column, Count intervals,
                                    double share_moved_for_roundness = 0.02);

/// Round points at equal steps, which divide the column's range into about `intervals`.
std::vector<double> width_points(const Column& column, Count intervals);

}  // namespace roughcut
