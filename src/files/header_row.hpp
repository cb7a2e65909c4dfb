#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace roughcut {

/// One of a table's first rows that are not blank, from a delimited file or a workbook.
struct SampleRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
  bool after_blank = false;
};

/// How many rows show a table's shape.
constexpr std::size_t sample_rows = 200;

/// The number of cells that most of the rows have; on a tie, the larger.
std::size_t usual_length(std::span<const SampleRow> rows);

/// Which of the rows holds the column names. The rows above it are titles and notes.
///
/// A title of one cell is easy to tell. A longer one could be a header that lacks a name, so it is
/// passed over only for a row that looks like names: no numbers, and no value of its own column.
std::size_t find_header(std::span<const SampleRow> rows);

}  // namespace roughcut
