#include "roughcut/present/export/sql_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "roughcut/job/errors.hpp"
#include "roughcut/present/export/spelling.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"

namespace roughcut {
namespace {

using enum SqlDialect;
using Escape = std::optional<std::string>;

constexpr std::size_t longest_run = 50;

std::vector<std::string> in_groups(const std::vector<std::string>& terms, std::string_view open,
                                   std::string_view separator) {
  std::vector<std::string> groups;
  for (std::size_t first = 0; first < terms.size(); first += longest_run) {
    const auto group = std::span(terms).subspan(first, std::min(longest_run, terms.size() - first));
    groups.push_back(fmt::format("{}{})", open, fmt::join(group, separator)));
  }
  return groups;
}

}  // namespace

std::string sql_chain(std::vector<std::string> terms, std::string_view separator,
                      std::string_view start) {
  while (terms.size() > longest_run) {
    terms = in_groups(terms, fmt::format("({}", start), separator);
    start = {};
  }
  return fmt::format("{}{}", start, fmt::join(terms, separator));
}

std::string SqlWords::name(std::string_view name) const {
  // Spark replaces ${...} before it parses, and no dialect has escapes inside a quoted name.
  if (name.empty() || (is(spark) && name.find("${") != std::string_view::npos)) {
    throw InputError(
        fmt::format("this dialect cannot write the name {}; rename it", in_quotes(name)));
  }
  const char quote = is(spark) ? '`' : '"';
  const std::string inner = respelled(name, [&](char32_t point, bool is_control) -> Escape {
    if (is_control && point != '\n' && point != '\t') {
      throw InputError(
          fmt::format("the name {} has a control character; rename it", in_quotes(name)));
    }
    return point == static_cast<char32_t>(quote) ? Escape(std::string(2, quote)) : std::nullopt;
  });
  return quote + inner + quote;
}

std::string SqlWords::table(std::string_view dotted_name) const {
  const std::size_t dot = dotted_name.find('.');
  if (dot == std::string_view::npos) return name(dotted_name);
  return name(dotted_name.substr(0, dot)) + '.' + table(dotted_name.substr(dot + 1));
}

void SqlWords::check_distinct(const std::vector<std::string>& names) const {
  constexpr std::size_t postgresql_name_bytes = 63;
  std::map<std::string, std::string_view> seen;
  for (const std::string& name : names) {
    std::string key = name.substr(0, is(postgresql) ? postgresql_name_bytes : name.size());
    if (!is(postgresql)) {
      for (char& byte : key)
        byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    }
    const auto [other, is_new] = seen.emplace(key, name);
    if (is_new) continue;
    throw InputError(fmt::format("this dialect cannot tell the columns {} and {} apart; rename one",
                                 in_quotes(other->second), in_quotes(name)));
  }
}

std::string SqlWords::text(std::string_view text) const {
  bool escaped = false;
  // A backslash is an escape in Spark, and in PostgreSQL under some settings but always after E.
  const bool has_escapes = is(spark) || is(postgresql);
  const std::string inner = respelled(text, [&](char32_t point, bool is_control) -> Escape {
    if (point == 0)
      throw InputError(fmt::format("SQL cannot hold the zero byte in {}", in_quotes(text)));
    if (point == '\'') return is(spark) ? "\\'" : "''";
    if (!is_control && !(has_escapes && point == '\\') && !(is(spark) && point == '$')) return {};
    escaped = true;
    if (point == '\\') return "\\\\";
    if (has_escapes) return fmt::format("\\u{:04x}", std::uint32_t{point});
    return fmt::format("' || {}({}) || '", is(sqlite) ? "CHAR" : "CHR", std::uint32_t{point});
  });
  if (!escaped || is(spark)) return fmt::format("'{}'", inner);
  return is(postgresql) ? fmt::format("E'{}'", inner) : fmt::format("('{}')", inner);
}

std::string SqlWords::number(double number) const {
  const bool is_small_whole = number == std::floor(number) && std::abs(number) < 1e9;
  return is_small_whole ? fmt::to_string(static_cast<Count>(number)) : real(number);
}

std::string SqlWords::truth(bool truth) const {
  // In SQLite, TRUE would mean a column of that name if there is one.
  if (is(sqlite)) return truth ? "1" : "0";
  return truth ? "TRUE" : "FALSE";
}

std::string SqlWords::real(double number) const {
  if (std::isinf(number)) {
    const std::string_view sign = number < 0 ? "-" : "";
    if (is(sqlite)) return fmt::format("{}9e999", sign);
    return fmt::format("CAST('{}Infinity' AS {})", sign, is(postgresql) ? "FLOAT8" : "DOUBLE");
  }
  // Without an exponent DuckDB and Spark read a decimal, which may round to another double.
  const std::string text = float_text(number);
  return (is(duckdb) || is(spark)) && text.find('e') == std::string::npos ? text + "e0" : text;
}

std::string SqlWords::date(double seconds) const {
  std::string iso = format_date(seconds);
  if (iso.find('T') == std::string::npos) iso += "T00:00:00";
  if (!is(sqlite)) return fmt::format("{} '{}'", is(spark) ? "TIMESTAMP_NTZ" : "TIMESTAMP", iso);
  constexpr std::size_t with_milliseconds = 23;
  if (iso.find('.') == std::string::npos) iso += '.';
  if (iso.find_first_not_of('0', with_milliseconds) != std::string::npos) {
    throw InputError(
        fmt::format("SQLite's times end at milliseconds, so it cannot test for {}", iso));
  }
  iso.resize(with_milliseconds, '0');
  return text(iso);
}

std::string SqlWords::value(Kind kind, const std::string& label) const {
  if (kind == Kind::text || kind == Kind::boolean) return text(label);
  const std::optional<double> parsed =
      kind == Kind::number ? parse_number(label) : parse_date(label);
  return parsed ? bound(kind, *parsed) : "NULL";
}

std::string SqlWords::bound(Kind kind, double bound) const {
  return kind == Kind::date ? date(bound) : number(bound);
}

std::string SqlWords::is_among(const std::string& cell,
                               const std::vector<std::string>& literals) const {
  if (literals.size() == 1) return cell + " = " + literals.front();
  // DuckDB plans a join for each longer IN, and a hundred of those take it minutes.
  if (is(duckdb) && literals.size() > 4) {
    return fmt::format("LIST_CONTAINS([{}], {})", fmt::join(literals, ", "), cell);
  }
  return fmt::format("{} IN ({})", cell, fmt::join(literals, ", "));
}

std::string SqlWords::is_within(const std::string& cell, Kind kind, double low, double high) const {
  std::vector<std::string> tests;
  if (std::isfinite(low)) tests.push_back(cell + " >= " + bound(kind, low));
  if (std::isfinite(high)) tests.push_back(cell + " < " + bound(kind, high));
  return tests.empty() ? cell + " IS NOT NULL" : sql_chain(tests, " AND ");
}

std::string SqlWords::as_text(const std::string& expression) const {
  return fmt::format("CAST({} AS {})", expression, is(spark) ? "STRING" : "TEXT");
}

std::string SqlWords::number_cell(const std::string& column, const std::string& text) const {
  // SQLite compares a cast with text as numbers only if all the text is a number.
  if (is(sqlite)) {
    return fmt::format(
        "CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) WHEN LOWER(LTRIM({1}, '+-')) IN "
        "('inf', 'infinity') THEN CASE WHEN {1} LIKE '-%' THEN -9e999 ELSE 9e999 END END",
        column, text);
  }
  // The others rank NaN above every number. Going through text gives a 4-byte float its digits.
  if (!is(postgresql))
    return fmt::format("NULLIF(TRY_CAST({} AS DOUBLE), CAST('NaN' AS DOUBLE))", text);
  return fmt::format(
      "CASE WHEN {0} ~* '^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?|inf|infinity)$' "
      "THEN CAST({0} AS FLOAT8) END",
      text);
}

std::string SqlWords::plain_numbers(const std::string& column, const Writing& writing) const {
  const bool has_comma = writing.conventions.decimal_mark == ',';
  if (!has_comma && writing.signs.empty()) return column;
  std::string plain = fmt::format("TRIM({})", as_text(column));
  for (const std::string& sign : writing.signs) {
    if (sign == "." || sign == ",") continue;
    const bool is_minus = sign == "(" || sign == "\u2212";
    plain = fmt::format("REPLACE({}, {}, '{}')", plain, text(sign), is_minus ? "-" : "");
  }
  const std::string is_text =
      is(postgresql) ? fmt::format("JSONB_TYPEOF(TO_JSONB({})) = 'string'", column)
                     : fmt::format("TYPEOF({}) IN ('text', 'VARCHAR', 'string')", column);
  // Marks that do not stand where the writing has them make no number: 3,5 is never 35.
  std::string marked;
  if (has_comma) {
    marked = fmt::format(
        "WHEN {0} AND ({1} LIKE '%,%.%' OR {1} LIKE '%.%' AND TRIM({1}) || ',' NOT LIKE '%.___,%') "
        "THEN NULL WHEN {0} THEN REPLACE(REPLACE({1}, '.', ''), ',', '.') ",
        is_text, plain);
  } else if (std::ranges::count(writing.signs, ",") > 0) {
    marked = fmt::format(
        "WHEN {0} AND TRIM({1}) || '.' LIKE '%,___.%' AND {1} NOT LIKE '%.%,%' THEN "
        "REPLACE({1}, ',', '') ",
        is_text, plain);
  }
  return fmt::format("CASE {}WHEN {} THEN {} ELSE {} END", marked, is_text, plain,
                     is(sqlite) ? column : as_text(column));
}

// A cast to text follows the session's DateStyle in PostgreSQL, and JSON is always ISO 8601.
std::string SqlWords::date_text(const std::string& column) const {
  return is(postgresql) ? fmt::format("TO_JSONB({}) #>> '{{}}'", column) : as_text(column);
}

// A time with a zone goes through the instant that it names, so the session's zone plays no part.
std::string SqlWords::written_date(const std::string& column, const std::string& text) const {
  constexpr std::string_view zone = "':[0-9][0-9]([.][0-9]+)? ?(Z|UTC|[-+][0-9:]+)$'";
  if (is(postgresql)) {
    return fmt::format(
        "WHEN {0} !~ '^[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]' THEN NULL WHEN {0} ~ {1} THEN "
        "CAST({0} AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST({0} AS TIMESTAMP)",
        text, zone);
  }
  if (is(duckdb)) {
    return fmt::format(
        "WHEN REGEXP_MATCHES({0}, {1}) THEN MAKE_TIMESTAMP(EPOCH_US(TRY_CAST({0} AS TIMESTAMPTZ))) "
        "ELSE TRY_CAST({0} AS TIMESTAMP)",
        text, zone);
  }
  // Spark writes an instant in the session's zone, without naming it.
  return fmt::format(
      "WHEN {0} RLIKE {1} OR TYPEOF({2}) = 'timestamp' AND {0} IS NOT NULL THEN {3} + "
      "UNIX_MICROS(TRY_CAST({2} AS TIMESTAMP)) * INTERVAL '0.000001' SECOND "
      "ELSE TRY_CAST({0} AS TIMESTAMP_NTZ)",
      text, zone, column, date(0));
}

std::string SqlWords::date_cell(const std::string& column, const std::string& text) const {
  const std::string serial = number_cell(text, text);
  const std::string is_serial =
      fmt::format("{} BETWEEN {} AND {}", serial, first_serial_day, last_serial_day);
  const std::string is_compact = fmt::format("{} BETWEEN 10000101 AND 99991231", serial);
  const std::string expanded = fmt::format(
      "SUBSTR({0}, 1, 4) || '-' || SUBSTR({0}, 5, 2) || '-' || SUBSTR({0}, 7, 2)", text);
  const std::string seconds =
      fmt::format("CAST(ROUND(({} - {}) * {}) AS BIGINT)", is(sqlite) ? text : serial,
                  serial_of_1970, seconds_per_day);
  if (is(sqlite)) {
    return fmt::format(
        "STRFTIME('%Y-%m-%dT%H:%M:%f', CASE WHEN {0} THEN DATETIME({1}, 'unixepoch') WHEN {2} THEN "
        "{3} WHEN {4} LIKE '____-%' THEN {4} END)",
        is_serial, seconds, is_compact, expanded, text);
  }
  // PostgreSQL has no cast that may fail, and 99999999 often stands for no date.
  const std::string compact =
      is(postgresql) ? fmt::format(
                           "WHEN {} ~ '^[0-9]{{4}}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$' THEN "
                           "CAST({} AS TIMESTAMP)",
                           text, expanded)
                     : fmt::format("WHEN {} THEN TRY_CAST({} AS {})", is_compact, expanded,
                                   is(spark) ? "TIMESTAMP_NTZ" : "TIMESTAMP");
  return fmt::format("CASE WHEN {} THEN {} + {} * INTERVAL '1' SECOND {} {} END", is_serial,
                     date(0), seconds, compact, written_date(column, text));
}

// One list, since SQLite's parser has room for only about twenty nested calls.
std::string SqlWords::null_if_among(const std::string& cell,
                                    const std::vector<std::string>& literals) const {
  if (literals.empty()) return cell;
  if (literals.size() == 1) return fmt::format("NULLIF({}, {})", cell, literals.front());
  return fmt::format("CASE WHEN {} THEN NULL ELSE {} END", is_among(cell, literals), cell);
}

std::string SqlWords::cell(const std::string& column, Kind kind,
                           const std::vector<std::string>& missing) const {
  const std::string raw =
      fmt::format("TRIM({})", kind == Kind::date ? date_text(column) : as_text(column));
  std::vector<std::string> literals;
  if (kind == Kind::number) {
    for (const double word : missing_numbers(missing)) literals.push_back(number(word));
    return null_if_among(number_cell(column, raw), literals);
  }
  literals.reserve(missing.size());
  for (const std::string& word : missing) literals.push_back(text(trimmed(word)));
  std::string cell = null_if_among(raw, literals);
  if (kind == Kind::text) return cell;
  if (kind == Kind::date) return date_cell(column, cell);
  return fmt::format(
      "CASE WHEN LOWER({0}) IN ('true', 't', 'yes', 'y', '1', '1.0', '1,0') THEN 'true' "
      "WHEN LOWER({0}) IN ('false', 'f', 'no', 'n', '0', '0.0', '0,0') THEN 'false' END",
      cell);
}

std::string SqlWords::greatest(std::vector<std::string> terms) const {
  while (terms.size() > 1) {
    // With one argument, SQLite's MAX would be the aggregate.
    if (terms.size() % longest_run == 1) terms.push_back(terms.back());
    terms = in_groups(terms, is(sqlite) ? "MAX(" : "GREATEST(", ", ");
  }
  return terms.front();
}

std::string_view SqlWords::fence() const {
  return is(postgresql) ? " OFFSET 0" : is(sqlite) ? " LIMIT -1 OFFSET 0" : "";
}

}  // namespace roughcut
