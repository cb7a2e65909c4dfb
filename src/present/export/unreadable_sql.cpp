#include "roughcut/present/export/unreadable_sql.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/present/export/text_sql.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/serial_days.hpp"

namespace roughcut {
namespace {

class CellGuard {
 public:
  CellGuard(const SqlWords& sql, const SqlReading& reading, const std::vector<std::string>& missing,
            const std::string& alias)
      : sql_(sql),
        reading_(reading),
        missing_(missing),
        column_(alias + '.' + sql.name(reading.name)),
        text_(fmt::format("TRIM({})", reading.kind == Kind::date ? sql.date_text(column_)
                                                                 : sql.as_text(column_))) {}

  [[nodiscard]] std::string test(const std::string& table) const {
    const bool is_date = reading_.kind == Kind::date;
    std::vector<std::string> blanks;
    blanks.reserve(missing_.size());
    for (const std::string& word : missing_) blanks.push_back(sql_.text(trimmed(word)));
    if (is_date) blanks.insert(blanks.end(), {"'0'", "'00000000'", "'99999999'", "'0000-00-00'"});
    std::string cases;
    if (!blanks.empty())
      cases += fmt::format(" WHEN {} THEN {}", sql_.is_among(text_, blanks), sql_.truth(true));
    if (!is_date && std::ranges::count(reading_.writing.signs, "%") > 0) {
      cases += fmt::format("\n    WHEN {} THEN {}", is_share(table),
                           failure("holds shares, and the rules expect percentages"));
    }
    const std::string_view problem = is_date ? "needs a date type, or text such as 2024-03-01"
                                             : "needs a numeric type, with durations in seconds";
    return fmt::format("CASE{}\n    WHEN {} THEN {}\n    WHEN {} THEN {}\n    ELSE {} END", cases,
                       is_date ? is_read_as_date() : number(column_) + " IS NOT NULL",
                       sql_.truth(true), may_have_value(), failure(problem), sql_.truth(true));
  }

 private:
  [[nodiscard]] std::string number(const std::string& column) const {
    return sql_.cell(sql_.plain_numbers(column, reading_.writing), Kind::number, {});
  }

  // Left to themselves, the engines take 25-06-21 for the year 25, and 12:30 for a day in 2000.
  [[nodiscard]] std::string is_read_as_date() const {
    return fmt::format(
        "({0} LIKE '____-__-__%' AND LOWER({0}) NOT LIKE '%m%' OR {1} >= {2})\n"
        "      AND {3} IS NOT NULL",
        text_, sql_.cell(text_, Kind::number, {}), first_serial_day,
        sql_.cell(column_, Kind::date, {}));
  }

  // A word without digits is unknown to roughcut too.
  [[nodiscard]] std::string may_have_value() const {
    std::string has_digit = sql_contains(sql_, text_, {"[0-9]"});
    if (reading_.kind == Kind::date) return has_digit;
    if (!reading_.among_labels)
      return fmt::format("{} OR LOWER({}) IN ('true', 'false')", has_digit, text_);
    return fmt::format("{} AND {} AND NOT {}", has_digit,
                       sql_contains(sql_, text_, {"[%$€£¥₹,(]", "[0-9] [0-9][0-9][0-9]"}),
                       sql_contains(sql_, text_, {"[^-+0-9 .,()%$€£¥₹]", "[0-9%]-", " - "}));
  }

  [[nodiscard]] std::string is_share(const std::string& table) const {
    return fmt::format(
        "{0} NOT LIKE '%!%%' ESCAPE '!' AND ABS({1}) > 0 AND ABS({1}) < 1\n"
        "      AND (SELECT MAX(ABS({2})) FROM {3} AS every_row) <= 1",
        text_, number(column_),
        sql_.cell(sql_.plain_numbers("every_row." + sql_.name(reading_.name), reading_.writing),
                  Kind::number, missing_),
        table);
  }

  // PostgreSQL and SQLite have no function for this, but quote a text that they cannot convert.
  [[nodiscard]] std::string failure(std::string_view problem) const {
    const std::string message = fmt::format(
        "{} || {}",
        sql_.text(fmt::format("roughcut: column {} {}; it has ", reading_.name, problem)), text_);
    if (sql_.is(SqlDialect::sqlite)) return fmt::format("JSON_EXTRACT('0', {})", message);
    if (sql_.is(SqlDialect::postgresql)) return fmt::format("CAST({} AS BOOLEAN)", message);
    return fmt::format("{}({})", sql_.is(SqlDialect::spark) ? "RAISE_ERROR" : "ERROR", message);
  }

  const SqlWords& sql_;
  const SqlReading& reading_;
  const std::vector<std::string>& missing_;
  std::string column_;
  std::string text_;
};

}  // namespace

std::string unless_unreadable(const SqlWords& sql, const std::vector<SqlReading>& columns,
                              const std::vector<std::string>& missing, const std::string& table,
                              const std::string& alias) {
  if (columns.empty()) return "";
  std::vector<std::string> tests;
  tests.reserve(columns.size());
  for (const SqlReading& column : columns)
    tests.push_back(CellGuard(sql, column, missing, alias).test(table));
  return "\n  -- This keeps every row, but stops at a number or a date that SQL would misread.\n"
         "  WHERE " +
         sql_chain(std::move(tests), "\n  AND ");
}

}  // namespace roughcut
