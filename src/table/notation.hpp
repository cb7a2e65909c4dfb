#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/dates.hpp"
#include "roughcut/table/sheet.hpp"

/// Finds how a column writes its numbers or dates. One cell seldom tells: `1,234` and `03/04/2024`
/// can each be read in two ways. So the whole column is tried in each notation; if two fit and
/// disagree, the sheet's other columns decide; and if they cannot, the user must.
namespace roughcut {

/// A column's cells, read in one notation.
struct Reading {
  std::vector<double> values;  ///< For each cell; NaN if it is empty or could not be read.
  std::size_t unread = 0;      ///< Cells that could not be read, apart from NA and the like.
  std::size_t read = 0;
  Kind kind = Kind::number;
  char decimal_mark = '.';
  DateOrder date_order = DateOrder::unknown;

  /// A cell that another notation reads otherwise, and the rest of a sentence that says so.
  struct Doubt {
    std::size_t cell;
    std::string question;
  };
  std::optional<Doubt> doubt;
};

/// Whether to go on past a cell that cannot be read. A reading that stops has no values.
enum class Strays { stop, pass };

/// Cells are trimmed, and empty if they are missing.
Reading read_numbers(std::span<const std::string_view> cells, const Sheet& sheet,
                     std::optional<char> decimal_mark, Strays strays);
Reading read_dates(std::span<const std::string_view> cells, const Sheet& sheet, DateOrder order,
                   Strays strays);

}  // namespace roughcut
