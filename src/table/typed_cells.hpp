#pragma once

#include <cstdint>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

enum class CellType { text, whole, real, day, moment, boolean };

/// A column's dictionary for a format that has types. It takes a type only if that changes no
/// cell's spelling in a way that matters, so `042`, `250.10` and `1,5` stay text.
struct TypedCells {
  CellType type = CellType::text;
  /// For each entry, unless the type is text: the number, the seconds since 1970, or 0 or 1; NaN
  /// for a missing cell.
  std::vector<double> values;
};

TypedCells typed_cells(const SheetColumn& column, const Dialect& dialect);
/// For each column.
std::vector<TypedCells> typed_cells(const Sheet& sheet, Job& job);

}  // namespace roughcut
