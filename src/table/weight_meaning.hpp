#pragma once

#include <vector>

#include "roughcut/table/table.hpp"

namespace roughcut {

/// What --weight-is says where it may be left out: that a line stands for that many rows, or is one
/// row of a sample.
enum class WeightMeaning { automatic, count, sampling };

/// Each row's weight if they are a sample's, as those with fractions are; otherwise empty, and
/// `read_weights` reads them. Throws InputError for a bad one, or if whole ones could be either.
std::vector<double> sampling_weights(const Sheet& sheet, const TableOptions& options,
                                     WeightMeaning stated);

}  // namespace roughcut
