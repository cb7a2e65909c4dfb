#pragma once

#include <string>
#include <vector>

#include "roughcut/table/column.hpp"

namespace roughcut::reference {

using Texts = std::vector<std::string>;
using Grid = std::vector<Texts>;

/// The header, and then each row's cells.
inline Grid cells_of(const Sheet& sheet) {
  Grid grid(sheet.rows() + 1);
  for (const SheetColumn& column : sheet.columns) {
    grid[0].push_back(column.name);
    for (Row row = 0; row < sheet.rows(); ++row)
      grid[row + 1].push_back(column.text(column.codes[row]));
  }
  return grid;
}

inline Texts labels_of(const Column& column) {
  Texts labels;
  for (const Code code : column.codes) labels.push_back(column.label(code));
  return labels;
}

}  // namespace roughcut::reference
