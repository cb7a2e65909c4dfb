#pragma once

#include <vector>

#include "roughcut/distributed/rows.hpp"
#include "roughcut/model/model.hpp"

/// A model fixes each column's kind, but not whether `03/04/2024` is in March, or `1,234` more than
/// two. One part alone could decide that otherwise than the table, so it is decided once for all.
namespace roughcut::distributed {

/// The sheet's columns that may be the model's features.
std::vector<std::size_t> feature_columns(const Model& model, const Sheet& sheet);

/// Whether the sheet stores as text something that the model reads as numbers or dates.
bool needs_notation(const Model& model, const Sheet& sheet);

/// Each column's distinct cells, or `most` of them, chosen by their hash. They do not line up in
/// rows. Those of joined parts are those of all their rows.
Rows some_cells(const Rows& part, std::size_t most);

/// The options, with the decimal mark and the order of dates that the sheet shows. Throws
/// InputError if it is ambiguous, or if its columns differ.
CellOptions agreed_notation(const Model& model, const Sheet& sheet, CellOptions options);

}  // namespace roughcut::distributed
