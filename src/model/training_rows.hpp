#pragma once

#include <span>
#include <vector>

#include "roughcut/model/training.hpp"

namespace roughcut {

/// The column's values but the missing one, as Column::label gives them.
std::vector<std::string> known_labels(const Column& column);

/// Those rows of a column, with only the values that they hold.
Column take_rows(const Column& column, std::span<const Row> rows);

/// Those rows of a table, with the given weights; no weights means one each. Nothing of the other
/// rows is left in it, not even their values.
Table take_rows(const Table& table, std::span<const Row> rows, std::vector<Count> weights,
                Job& job);

/// The same for a training set, which keeps all its labels. `data` is what it was read from.
Training take_rows(const Dataset& data, const Training& training, std::span<const Row> rows,
                   std::vector<Count> weights, Job& job);

}  // namespace roughcut
