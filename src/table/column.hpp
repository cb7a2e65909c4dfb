#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/dates.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// What a column is for. roles.hpp says how that is found.
enum class ColumnRole {
  category,
  identifier,  ///< Nearly every row has a value of its own, which only names it.
  person,      ///< Someone's identifier, which repeats.
  code,  ///< Labels that rows share, though they may look like numbers: ZIP, ICD, a type's id.
  date,
  measure,
  weight,
  free_text,
};

/// What a number column's cells were written in. `90%` is 90, and a duration is its seconds.
enum class Unit { none, percent, duration };

/// A column whose cells have been read as values. Each value occurs in some row. Codes follow the
/// values' order (numbers by size, dates by time, text by bytes), and the missing value comes
/// last, so nothing here depends on the order of the rows.
struct Column {
  std::string name;
  Kind kind = Kind::text;
  std::vector<Code> codes;  ///< For each row.
  Code values = 0;          ///< How many distinct values there are, the missing one included.
  std::optional<Code> missing;

  /// For each value of a number or date column: the number, or the seconds since 1970; NaN for the
  /// missing value. A number may be infinite.
  std::vector<double> numbers;
  /// For each value of a text or boolean column.
  Strings texts;
  /// For each value, the one source spelling that releases use; empty if that is always `label`.
  Strings spellings;
  /// Other forms of a text column's values, sorted, for `find`: the `plain_form` of a text, and for
  /// numbers and dates among words, as in a release, the label that they would have on their own.
  std::vector<std::pair<std::string, Code>> aliases;
  /// How the source wrote numbers and dates, which `find` accepts too.
  char decimal_mark = '.';
  DateOrder date_order = DateOrder::unknown;
  int first_year = usual_first_year;
  Unit unit = Unit::none;

  /// `read_table` sets these three.
  ColumnRole role = ColumnRole::category;
  /// Why, in words: "7,043 values in 7,043 rows".
  std::string role_reason;
  /// Its values name rows or people and do not describe them, so no rule should use it.
  bool names_rows = false;

  /// How many values there are without the missing one, which are the first codes.
  [[nodiscard]] Code present_values() const { return values - (missing ? 1 : 0); }
  /// Their `numbers`, in rising order.
  [[nodiscard]] std::span<const double> present_numbers() const {
    return std::span(numbers).first(numbers.empty() ? 0 : present_values());
  }
  /// The value in the form that rules, models and plans use: `1.5`, `2024-03-01`; "" if missing.
  [[nodiscard]] std::string label(Code code) const;
  [[nodiscard]] std::string spelling(Code code) const;
  /// The value that a user means by `text`: `1.0` finds 1, and "" or `?` the missing value.
  [[nodiscard]] std::optional<Code> find(std::string_view text) const;
};

}  // namespace roughcut
