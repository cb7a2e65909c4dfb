#include "roughcut/table/cell_notices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "roughcut/table/decimal_codes.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"

namespace roughcut {
namespace {

Row first_row_where(const Column& column, auto test) {
  return static_cast<Row>(std::ranges::find_if(column.codes, test) - column.codes.begin());
}

// A few words among many numbers are more often slips than labels, and they stop the numbers
// from being ordered.
std::string stray_words(const Sheet& sheet, const Column& column) {
  constexpr std::size_t numbers_per_stray = 5;
  if (column.aliases.size() < numbers_per_stray || column.find("*")) return {};
  std::vector<bool> stray(column.values, true);
  if (column.missing) stray[*column.missing] = false;
  for (const auto& [alias, code] : column.aliases)
    stray[code] = !parse_number(alias) && !parse_date(alias);
  const auto strays = static_cast<std::size_t>(std::ranges::count(stray, true));
  if (strays == 0 || strays * numbers_per_stray > column.values - strays) return {};
  const Row row = first_row_where(column, [&](Code code) { return stray[code]; });
  return fmt::format(
      "{}: {} makes column {} text; if it is a slip, correct it or name it in --missing",
      sheet.place(row), in_quotes(column.label(column.codes[row])), in_quotes(column.name));
}

// They stay apart, as they do in SQL and for whoever reads a release, since case can be all that
// tells two values apart: Aa and aa, mW and MW. A closing full stop is told of too.
std::string case_twins(const Sheet& sheet, const Column& column) {
  constexpr Code most_categories = 10'000;  // More are identifiers or free text.
  if (column.kind != Kind::text || column.values > most_categories) return {};
  std::map<std::string, Code> seen;
  for (Code code = 0; code < column.values; ++code) {
    const std::string_view text = column.texts[code];
    if (text.find_first_of("0123456789") != std::string_view::npos) continue;
    const std::string_view bare = text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
    const auto [twin, is_new] = seen.emplace(folded(bare.empty() ? text : bare), code);
    if (is_new) continue;
    const Code other = twin->second;
    const auto first_row_of = [&](Code value) {
      return first_row_where(column, [value](Code each) { return each == value; });
    };
    if (sheet.basket_lines) {
      return fmt::format("{}: {} and {} are different items; if that is a slip, spell them alike",
                         sheet.source, in_quotes(column.texts[other]), in_quotes(text));
    }
    return fmt::format(
        "{}: column {} has both {} and {}, which are different conditions; if that is a slip, "
        "spell them alike",
        sheet.place(std::max(first_row_of(other), first_row_of(code))), in_quotes(column.name),
        in_quotes(column.texts[other]), in_quotes(text));
  }
  return {};
}

std::optional<double> number_in_either(std::string_view text) {
  const auto with_comma = parse_written_number(text, ',');
  return text.find(',') != text.npos && with_comma ? with_comma->value : parse_number(text);
}

// Only the name made them codes, and it may have misled.
std::string decimal_codes(const Column& column) {
  if (column.kind != Kind::text || !may_end_in_zeros(named_as(column.name))) return {};
  std::string_view example;
  for (Code code = 0; code < column.values; ++code) {
    const std::string_view text = column.texts[code];
    if (code == column.missing) continue;
    if (looks_like_code(text) || !number_in_either(text)) return {};
    if (example.empty() && ends_in_decimal_zero(text)) example = text;
  }
  if (example.empty()) return {};
  return fmt::format(
      "column {} is read as codes, so {} is not {}; if it holds numbers, give --role {}=measure",
      in_quotes(column.name), example, format_number(*number_in_either(example)), column.name);
}

std::string serial_days(const Column& column, std::string_view advice) {
  for (Code code = 0; column.kind == Kind::date && code < column.spellings.size(); ++code) {
    if (code == column.missing || !parse_serial_day(column.spellings[code])) continue;
    return fmt::format("column {} is read as a spreadsheet's dates, so {} is {}; {}",
                       in_quotes(column.name), column.spellings[code], column.label(code), advice);
  }
  return {};
}

std::string durations(const Column& column) {
  if (column.unit != Unit::duration) return {};
  const Code last = column.present_values() - 1;
  return fmt::format("column {} is read as seconds, so {} is {}", in_quotes(column.name),
                     column.spelling(last), column.label(last));
}

// The first column's notice stands for all that have one.
void notice_once(std::span<const Column> columns, Job& job, auto notice_of) {
  std::string first;
  std::vector<std::string> others;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    std::string text = notice_of(index);
    if (text.empty()) continue;
    if (first.empty()) {
      first = std::move(text);
    } else {
      others.push_back(columns[index].name);
    }
  }
  if (first.empty()) return;
  job.notice(others.empty() ? first
                            : fmt::format("{} (likewise {})", first, columns_in_words(others)));
}

}  // namespace

void notice_serial_days(const Column& column, std::string_view advice, Job& job) {
  if (const std::string text = serial_days(column, advice); !text.empty()) job.notice(text);
}

void notice_cells(const Sheet& sheet, std::span<const Column> columns,
                  const std::vector<bool>& nominal, Job& job) {
  notice_once(columns, job,
              [&](std::size_t at) { return nominal[at] ? "" : stray_words(sheet, columns[at]); });
  notice_once(columns, job,
              [&](std::size_t at) { return nominal[at] ? "" : decimal_codes(columns[at]); });
  notice_once(columns, job, [&](std::size_t at) { return case_twins(sheet, columns[at]); });
  notice_once(columns, job, [&](std::size_t at) {
    return serial_days(
        columns[at], fmt::format("to keep its numbers, give --role {}=measure", columns[at].name));
  });
  notice_once(columns, job, [&](std::size_t at) { return durations(columns[at]); });
}

void notice_cells(const Sheet& sheet, const Column& column, bool nominal, Job& job) {
  notice_cells(sheet, std::span(&column, 1), std::vector{nominal}, job);
}

}  // namespace roughcut
