#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "roughcut/present/export/export.hpp"

namespace roughcut {

/// The words in which the dialects differ. Users' text reaches a query only through `name` and
/// `text`, which throw InputError for what the dialect cannot hold.
class SqlWords {
 public:
  explicit SqlWords(SqlDialect dialect) : dialect_(dialect) {}

  [[nodiscard]] bool is(SqlDialect dialect) const { return dialect_ == dialect; }

  [[nodiscard]] std::string name(std::string_view name) const;
  [[nodiscard]] std::string table(std::string_view dotted_name) const;
  /// Throws InputError if the database would take two of these columns for one.
  void check_distinct(const std::vector<std::string>& names) const;

  [[nodiscard]] std::string text(std::string_view text) const;
  [[nodiscard]] std::string number(double number) const;
  [[nodiscard]] std::string truth(bool truth) const;
  /// Always of a floating-point type.
  [[nodiscard]] std::string real(double number) const;
  /// A value or a bound, to compare with what `cell` gives for that kind.
  [[nodiscard]] std::string value(Kind kind, const std::string& label) const;
  [[nodiscard]] std::string bound(Kind kind, double bound) const;
  /// `cell = 1` or `cell IN (1, 2)`, from literals.
  [[nodiscard]] std::string is_among(const std::string& cell,
                                     const std::vector<std::string>& literals) const;
  /// `low <= cell < high`, where a bound may be infinite.
  [[nodiscard]] std::string is_within(const std::string& cell, Kind kind, double low,
                                      double high) const;

  /// A column of any type, text included, as a value of that kind; NULL if the cell is missing or
  /// not of the kind. Booleans become the texts `true` and `false`, and times with a zone UTC.
  [[nodiscard]] std::string cell(const std::string& column, Kind kind,
                                 const std::vector<std::string>& missing) const;
  /// A column for `cell` to read as numbers, if as text it may be written as training's was.
  [[nodiscard]] std::string plain_numbers(const std::string& column, const Writing& writing) const;
  [[nodiscard]] std::string as_text(const std::string& expression) const;
  /// As `as_text`, but a date is in ISO 8601 in any session.
  [[nodiscard]] std::string date_text(const std::string& column) const;

  [[nodiscard]] std::string greatest(std::vector<std::string> terms) const;
  /// Ends a subquery, so that its columns are worked out once and not at each mention.
  [[nodiscard]] std::string_view fence() const;

 private:
  [[nodiscard]] std::string date(double seconds) const;
  [[nodiscard]] std::string number_cell(const std::string& column, const std::string& text) const;
  [[nodiscard]] std::string written_date(const std::string& column, const std::string& text) const;
  [[nodiscard]] std::string date_cell(const std::string& column, const std::string& text) const;
  [[nodiscard]] std::string null_if_among(const std::string& cell,
                                          const std::vector<std::string>& literals) const;

  SqlDialect dialect_;
};

/// The terms with `separator` between them. Long runs are bracketed in groups, since parsers limit
/// how deep an expression may nest. `start` begins each innermost group.
std::string sql_chain(std::vector<std::string> terms, std::string_view separator,
                      std::string_view start = {});

}  // namespace roughcut
