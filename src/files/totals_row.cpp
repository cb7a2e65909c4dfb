#include "roughcut/files/totals_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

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

// The last row has a word such as Total, which its column has nowhere else, and otherwise numbers.
bool ends_with_total_word(const Sheet& sheet) {
  const std::size_t last = sheet.rows() - 1;
  std::size_t words = 0;
  for (const SheetColumn& column : sheet.columns) {
    const std::string_view cell = cell_at(column, last);
    if (cell.empty() || parse_written_number(cell)) continue;
    const auto is_word = [&](std::string_view word) { return spells(cell, word); };
    const auto is_same = [&](Code code) { return column.texts[code] == cell; };
    if (std::ranges::none_of(total_words, is_word) ||
        std::ranges::count_if(column.codes, is_same) > 1)
      return false;
    ++words;
  }
  return words > 0 && words < sheet.columns.size();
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

void check_totals_row(Sheet& sheet, std::size_t header_line, Job& job) {
  if (sheet.rows() < fewest_rows || !ends_with_total_word(sheet)) return;
  const auto last = static_cast<Row>(sheet.rows() - 1);
  if (std::ranges::none_of(sheet.columns, ends_with_its_sum)) {
    const auto ends_empty = [last](const SheetColumn& column) {
      return cell_at(column, last).empty();
    };
    if (std::ranges::none_of(sheet.columns, ends_empty)) return;
    throw InputError(
        fmt::format("{}: the row looks like totals, and not like data; remove it, or keep it as "
                    "data with --header-row {}",
                    sheet.place(last), header_line));
  }
  job.notice(sheet.place(last) + ": the row holds the totals of those above, and is skipped");
  for (SheetColumn& column : sheet.columns) column.codes.pop_back();
}

}  // namespace roughcut
