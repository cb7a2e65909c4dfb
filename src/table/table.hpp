#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/table/column.hpp"

namespace roughcut {

/// How a column's cells were written, as far as they showed it.
struct Conventions {
  std::optional<char> decimal_mark;
  DateOrder date_order = DateOrder::unknown;
  std::optional<int> first_year;  ///< As in `parse_date`.

  friend bool operator==(const Conventions&, const Conventions&) = default;
};

/// How cells are read as values.
struct CellOptions {
  std::vector<std::string> missing;  ///< Further spellings of a missing cell.
  std::optional<char> decimal_mark;  ///< Found from the cells, if unset.
  DateOrder date_order = DateOrder::unknown;
  std::optional<int> first_year;  ///< As in `parse_date`; found from the cells, if unset.
  /// No option: how earlier rows of the column were written, such as those that a model learned
  /// from. It settles the cells that could be read in two ways.
  Conventions earlier;

  void declare(Options& options);
};

struct TableOptions {
  CellOptions cells;
  std::string weight;
  std::vector<std::string> ignore;
  std::vector<std::string> nominal;  ///< Columns, or `all`.
  std::vector<std::string> roles;    ///< `COL=ROLE`, which overrules what the values suggest.
  /// No option: each column's counts are true, but its cells need not belong with those beside
  /// them, as in a census.
  bool counts_only = false;

  void declare(Options& options);
};

/// Columns of values, and a weight for each row.
struct Table {
  std::string source;
  std::vector<Column> columns;  ///< In the sheet's order, without the weight and the ignored ones.
  /// For each column: it holds codes or --nominal named it, so its numbers are labels, never cut.
  std::vector<bool> nominal;
  std::vector<Count> weights;  ///< Each is 1 or more. Empty if there is no weight column.
  /// The sheet's row for each row; empty if they are the same. Rows of weight 0 are left out.
  std::vector<Row> source_rows;
  std::vector<std::string> ignored;  ///< The names of the columns that --ignore left out.
  std::size_t rows = 0;
  Count total_weight = 0;

  [[nodiscard]] Count weight(Row row) const { return weights.empty() ? 1 : weights[row]; }
  [[nodiscard]] Strings names() const;
  /// As Sheet::column_index.
  [[nodiscard]] std::size_t column_index(std::string_view name, std::string_view option) const;
};

/// Reads a sheet's cells as values, and finds each column's role. Throws InputError if it is empty,
/// ambiguous or wrong.
Table read_table(const Sheet& sheet, const TableOptions& options, Job& job);

/// Reads one column. With `kind`, as that kind whatever its cells look like, which is how new rows
/// meet a model or a plan: then a cell that is not of that kind is an InputError, or, given
/// `unreadable`, is missing and has its code in the sheet's dictionary added there.
Column read_column(const Sheet& sheet, std::size_t index, const CellOptions& options,
                   std::optional<Kind> kind = std::nullopt,
                   std::vector<Code>* unreadable = nullptr);

/// Reads a column whose values only name things, so that cells which could be read as numbers or
/// dates in two ways are simply text.
Column read_labels(const Sheet& sheet, std::size_t index, const CellOptions& options);

/// What the column's cells showed of how they were written, for `CellOptions::earlier`.
Conventions conventions_of(const Column& column);

/// The weight of each of the sheet's rows, which may be 0; empty without `--weight`.
std::vector<Count> read_weights(const Sheet& sheet, const TableOptions& options);

}  // namespace roughcut
