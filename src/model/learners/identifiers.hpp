#pragma once

#include "roughcut/table/table.hpp"

namespace roughcut::learners {

/// Whether the column names or numbers the rows rather than describes them. In a file that is
/// sorted by label, a row number predicts every training row and no new one.
///
/// Nearly every row must have a value of its own. That settles it for labels. Numbers must also be
/// whole, and either be named like an identifier or count up the rows beside some other column.
bool is_identifier(const Table& table, std::size_t column);

}  // namespace roughcut::learners
