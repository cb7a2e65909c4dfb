#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/strings.hpp"

namespace roughcut {

/// A value's place in its column's dictionary.
using Code = std::uint32_t;
/// A row's place in its table.
using Row = std::uint32_t;

enum class Kind { text, number, date, boolean };

/// A column as its file or data frame held it: a dictionary of cells, and a code for each row.
/// The dictionary is in no order, and may hold repeats and entries that no row uses.
struct SheetColumn {
  std::string name;
  /// The type that the source declared; text if it declared none. Numbers are in `numbers`, with
  /// NaN for an empty cell. The other kinds are in `texts`, with "" for an empty cell: dates as
  /// ISO 8601, and booleans as `true` and `false`.
  Kind stored_as = Kind::text;
  Strings texts;
  std::vector<double> numbers;
  std::vector<Code> codes;
  /// The numerals in `texts` were numbers in the source, so their decimal mark is the point,
  /// whatever --decimal or the other columns say.
  bool typed_numerals = false;
  /// The source has types, and said that these cells are strings.
  bool declared_text = false;

  [[nodiscard]] std::size_t dictionary_size() const {
    return stored_as == Kind::number ? numbers.size() : texts.size();
  }
  [[nodiscard]] std::string text(Code code) const;
  /// Adds an empty cell to the dictionary, and returns its code.
  Code add_empty_entry();
};

/// How a delimited file was written, so that a release can be written the same way.
struct Dialect {
  char delimiter = ',';
  std::string line_end = "\n";
  bool byte_order_mark = false;
  bool sep_line = false;   ///< It began with Excel's `sep=;`.
  bool named_tsv = false;  ///< Its name asked for the tabs, so another name need not keep them.
  std::string encoding;    ///< Empty for UTF-8.
  bool has_header = true;
};

/// Where the rows of a sheet stood in its file.
class RowPlaces {
 public:
  std::string unit = "row";

  /// Says that `row` starts at `line`, and that the rows after it follow one to a line. Rows are
  /// marked in rising order.
  void mark(Row row, std::size_t line);
  [[nodiscard]] std::size_t line(Row row) const;

 private:
  struct Mark {
    Row row;
    std::size_t line;
  };
  std::vector<Mark> marks_;
};

/// Cells before anything is read into them. Every job takes a sheet; releases and predictions are
/// sheets too.
struct Sheet {
  std::string source = "the table";  ///< What messages call it: usually the file's name.
  std::vector<SheetColumn> columns;
  Dialect dialect;
  RowPlaces places;
  /// The baskets came one to a line. They are held in the long form, as the two columns `basket`
  /// and `item`, where an empty basket is a row with an empty item.
  bool basket_lines = false;
  bool header_is_stated = false;  ///< The user said which line it is.

  /// A data frame's row labels, unless they only number the rows. They give no rules and are not
  /// released, but an audit takes them as columns.
  std::vector<SheetColumn> index;
  /// What else the source holds, each as a phrase: "the hidden sheet 'Names'".
  std::vector<std::string> unread;
  /// The rows and columns that the source hides, if they were read without the user's saying that
  /// they belong: "12 hidden rows".
  std::string hidden;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].codes.size(); }
  [[nodiscard]] Strings names() const;
  /// Where a row came from, for messages: "data.csv, line 12".
  [[nodiscard]] std::string place(Row row) const;
  /// The column of that name, ignoring case and spaces if no name is exactly that. Throws
  /// InputError, which suggests the nearest name and says that `option` asked for it. Asking for
  /// all the columns in their order takes linear time.
  [[nodiscard]] std::size_t column_index(std::string_view name, std::string_view option) const;
};

/// A sheet of text cells, from its header and rows.
Sheet make_sheet(const std::vector<std::string>& header,
                 const std::vector<std::vector<std::string>>& rows);

/// Finishes a sheet that was read: trims the columns' names, drops the columns that have neither a
/// name nor a cell, and calls other nameless ones `column 3`. Throws InputError if a name repeats.
void settle_names(Sheet& sheet);

/// Throws InputError if a table at `place` has more columns, or rows, than can be read.
void check_shape(std::string_view place, std::size_t columns, std::size_t rows = 0);

/// Those rows, in that order. `place` still names their lines in the source.
Sheet take_rows(const Sheet& sheet, std::span<const Row> rows);

}  // namespace roughcut
