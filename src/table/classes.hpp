#pragma once

#include <span>
#include <vector>

#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// A partition of rows into classes, numbered in the order of their first rows.
struct Classes {
  std::vector<Code> of_row;
  std::vector<Row> first_rows;

  [[nodiscard]] std::size_t size() const { return first_rows.size(); }
};

/// The classes of rows that agree on all of `columns`, each of which has a code for each row.
Classes classes_of(std::span<const std::span<const Code>> columns, std::size_t rows);

}  // namespace roughcut
