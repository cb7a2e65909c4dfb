#include "roughcut/files/margin_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "roughcut/files/header_row.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t fewest_rows = 4;
constexpr std::array<std::string_view, 7> total_words{"total", "totals", "total:", "grand total",
                                                      "sum",   "summe",  "gesamt"};

std::string_view cell_at(const SheetColumn& column, std::size_t row) {
  return column.texts[column.codes[row]];
}

bool is_number(std::string_view cell) {
  return parse_written_number(cell, '.') || parse_written_number(cell, ',');
}

bool is_missing(std::string_view cell) {
  return cell.empty() || cell == "?" || is_missing_word(cell);
}

bool holds_numbers_below(const SheetColumn& column) {
  std::size_t numbers = 0;
  for (std::size_t row = 1; row < std::min(column.codes.size(), sample_rows); ++row) {
    if (is_missing(cell_at(column, row))) continue;
    if (!is_number(cell_at(column, row))) return false;
    ++numbers;
  }
  return numbers + 1 >= fewest_rows;
}

// The first row has words above numbers, and nothing else unless it is in brackets.
bool starts_with_units(const Sheet& sheet) {
  bool has_unit = false;
  for (const SheetColumn& column : sheet.columns) {
    const std::string_view cell = cell_at(column, 0);
    if (is_missing(cell)) continue;
    if (cell == "*" || cell[0] == '<' || cell[0] == '>' || is_number(cell)) return false;
    const bool has_digit_early = cell.substr(0, 2).find_first_of("0123456789") != cell.npos;
    if (has_digit_early) return false;
    if (holds_numbers_below(column)) {
      has_unit = true;
    } else if (cell[0] != '(' && cell[0] != '[') {
      return false;
    }
  }
  return has_unit && sheet.columns.size() > 1;
}

// The last row has a word such as Total, which its column has nowhere else, and otherwise numbers.
bool ends_with_total_word(const Sheet& sheet) {
  const std::size_t last = sheet.rows() - 1;
  std::size_t words = 0;
  for (const SheetColumn& column : sheet.columns) {
    const std::string_view cell = cell_at(column, last);
    if (cell.empty() || is_number(cell)) continue;
    const auto is_word = [&](std::string_view word) { return spells(cell, word); };
    const auto is_same = [&](Code code) { return column.texts[code] == cell; };
    if (std::ranges::none_of(total_words, is_word) ||
        std::ranges::count_if(column.codes, is_same) > 1)
      return false;
    ++words;
  }
  return words == 1 && sheet.columns.size() > 1;
}

bool ends_with_its_sum(const SheetColumn& column) {
  const std::size_t last = column.codes.size() - 1;
  return std::ranges::any_of(std::string_view(".,"), [&](char mark) {
    const auto total = parse_written_number(cell_at(column, last), mark);
    if (!total || total->value == 0) return false;
    double sum = 0;
    for (std::size_t row = 0; row < last; ++row)
      sum += parse_written_number(cell_at(column, row), mark).value_or(WrittenNumber{}).value;
    constexpr double rounding = 1e-4;
    return std::abs(sum - total->value) <= rounding * std::abs(sum);
  });
}

}  // namespace

void check_margin_rows(Sheet& sheet, std::size_t header_line, Job& job) {
  if (sheet.rows() < fewest_rows) return;
  const auto refuse = [&](Row row, std::string_view what) {
    throw InputError(
        fmt::format("{}: the row looks like {}, and not like data; remove it, or keep "
                    "it as data with --header-row {}",
                    sheet.place(row), what, header_line));
  };
  if (starts_with_units(sheet)) refuse(0, "units or more names");
  if (!ends_with_total_word(sheet)) return;
  const auto last = static_cast<Row>(sheet.rows() - 1);
  if (std::ranges::none_of(sheet.columns, ends_with_its_sum)) {
    const auto ends_empty = [last](const SheetColumn& column) {
      return cell_at(column, last).empty();
    };
    if (std::ranges::any_of(sheet.columns, ends_empty)) refuse(last, "totals");
    return;
  }
  job.notice(sheet.place(last) + ": the row holds the totals of those above, and is skipped");
  for (SheetColumn& column : sheet.columns) column.codes.pop_back();
}

}  // namespace roughcut
