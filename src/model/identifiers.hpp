#pragma once

#include "roughcut/model/training.hpp"

namespace roughcut {

/// Whether the column names or numbers the rows rather than describes them. In a file that is
/// sorted by label, a row number predicts every training row and no new one.
///
/// It holds labels or whole numbers, has no taxonomy, and either
/// - is called an `id` and has a value for every few rows; or
/// - has a value for nearly every row. Numbers must then also be named like a row number, or count
///   up the rows beside some other column.
bool is_identifier(const Training& training, std::size_t column);

/// Tells the user which columns will not be used for that reason.
void announce_identifiers(const Training& training, Job& job);

}  // namespace roughcut
