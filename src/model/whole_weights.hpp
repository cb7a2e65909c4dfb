#pragma once

#include <span>
#include <vector>

#include "roughcut/table/table.hpp"
#include "roughcut/table/weight_meaning.hpp"

/// Sampling weights say how much rows matter, and not how many there are.
namespace roughcut {

/// As `sampling_weights`, but as shares of the largest, so that no sum overflows.
std::vector<double> relative_weights(const Sheet& sheet, const TableOptions& options,
                                     WeightMeaning stated);

/// How many rows of equal weight would tell as much (Kish).
Count effective_rows(std::span<const double> weights);

/// For each row, its chance of being drawn into a sample of at most the effective rows. A learner
/// takes a row that is drawn twice for two witnesses, so what the heaviest rows weigh beyond one
/// draw passes to the others of their label, and the sample shrinks where that would be too much.
/// Each label keeps its share, and a chance is above 1 only if that needs it.
std::vector<double> chances_of_draw(std::span<const double> weights, const Column& labels);

/// Whole weights in the same proportions, on average, that add up to about `total`. Each label is
/// given its share, and at least one row if it weighs anything. Which rows are rounded up depends
/// on what they hold, and not on their order.
std::vector<Count> whole_weights(std::span<const double> weights, Count total, const Table& table,
                                 const Column& labels, Job& job);

}  // namespace roughcut
