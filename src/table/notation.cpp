#include "roughcut/table/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <set>

#include "roughcut/table/durations.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/used_entries.hpp"

namespace roughcut {
namespace {

using Cells = std::span<const std::string_view>;

template <typename Parse>
Reading read_cells(Cells cells, Strays strays, Parse parse) {
  Reading reading;
  for (const std::string_view cell : cells) {
    const std::optional<double> value = cell.empty() ? std::nullopt : parse(cell);
    if (value) {
      if (reading.read++ == 0) reading.values.reserve(cells.size());
    } else if (!cell.empty() && !is_missing_word(cell)) {
      ++reading.unread;
      if (strays == Strays::stop) return {.unread = 1};
    }
    reading.values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return reading;
}

// A spreadsheet saves 50% as 0.5 where a cell has lost its format.
void take_as_percentages(Cells cells, Reading& reading) {
  reading.unit = Unit::percent;
  std::optional<std::size_t> fraction;
  bool passes_one = false;
  for (std::size_t cell = 0; cell < reading.values.size(); ++cell) {
    const double size = std::abs(reading.values[cell]);
    if (cells[cell].find('%') != std::string_view::npos) {
      passes_one |= size > 1;
    } else if (size > 1) {
      return;
    } else if (size > 0 && size < 1) {
      fraction = cell;
    }
  }
  if (!fraction || !passes_one) return;
  reading.doubt = {*fraction,
                   "has no % sign, as other cells have, so it could be that many "
                   "percent or a hundred times as many; write them all alike"};
}

Reading numbers_with(Cells cells, char decimal_mark, Strays strays) {
  std::string_view unit;
  Reading reading = read_cells(cells, strays, [&](std::string_view cell) -> std::optional<double> {
    const auto number = parse_written_number(cell, decimal_mark);
    if (!number) return std::nullopt;
    if (unit.empty()) unit = number->unit;
    if (!number->unit.empty() && number->unit != unit) return std::nullopt;  // $5 is not €5.
    return number->value;
  });
  reading.decimal_mark = decimal_mark;
  if (unit == "%") take_as_percentages(cells, reading);
  return reading;
}

Reading dates_with(Cells cells, DateOrder order, Strays strays) {
  Reading reading =
      read_cells(cells, strays, [order](std::string_view cell) { return parse_date(cell, order); });
  reading.kind = Kind::date;
  reading.date_order = order;
  return reading;
}

std::optional<std::size_t> first_difference(const Reading& a, const Reading& b) {
  for (std::size_t cell = 0; cell < std::min(a.values.size(), b.values.size()); ++cell) {
    if (a.values[cell] < b.values[cell] || a.values[cell] > b.values[cell]) return cell;
  }
  return std::nullopt;
}

// Every cell like 21-03-15 also reads as the 21st. But days fill their month, so first numbers that
// crowd together, beside last ones that run from 1 to about 31, are likely to be the years.
void doubt_year_last(Cells cells, Reading& reading) {
  const auto cell = std::ranges::find_if(reading.values, [](double x) { return !std::isnan(x); }) -
                    reading.values.begin();
  if (reading.doubt || reading.read == 0 || cells[cell].find_first_of("-/.") != 2) return;
  const Reading other = dates_with(cells, DateOrder::year_first, Strays::pass);
  const auto differing = first_difference(reading, other);
  if (other.read != reading.read || !differing) return;
  std::set<std::chrono::sys_days> days;
  std::set<int> firsts;
  std::set<int> lasts;
  for (const double seconds : other.values) {
    if (std::isnan(seconds)) continue;
    const std::chrono::sys_days day{
        std::chrono::days(std::lround(std::floor(seconds / seconds_per_day)))};
    const std::chrono::year_month_day date(day);
    days.insert(day);
    firsts.insert(int{date.year()} % 100);
    lasts.insert(static_cast<int>(unsigned{date.day()}));
  }
  const auto width = [](const std::set<int>& set) { return *set.rbegin() - *set.begin() + 1; };
  constexpr int month = 31;
  constexpr int week = 7;
  constexpr double least_chance = 0.001;
  // A monthly series keeps to the start of its months, or to their end.
  const bool is_series = *firsts.rbegin() <= week || *firsts.rbegin() >= month - 1;
  const double chance = month * std::pow(static_cast<double>(width(firsts)) / month, days.size());
  if (is_series || width(lasts) < month - week || width(firsts) >= width(lasts) ||
      chance > least_chance)
    return;
  reading.doubt = {
      *differing,
      fmt::format("could be {} or {}; say whether the year comes first with --date-order ymd or "
                  "--date-order {}",
                  format_date(other.values[*differing]), format_date(reading.values[*differing]),
                  reading.date_order == DateOrder::month_first ? "mdy" : "dmy")};
}

// Whether the sheet has a column that `fits` the first notation only (true) or the second only
// (false); nothing if it has neither, or both.
template <typename Notation, typename Fits>
std::optional<bool> sheet_prefers(const Sheet& sheet, Notation first, Notation second, Fits fits) {
  std::optional<bool> preference;
  for (const SheetColumn& column : sheet.columns) {
    if (column.stored_as != Kind::text || column.typed_numerals) continue;
    const std::vector<std::uint8_t> used = used_entries(column);
    bool first_fits = true;
    bool second_fits = true;
    for (Code code = 0; code < column.texts.size() && (first_fits || second_fits); ++code) {
      const std::string_view cell = trimmed(column.texts[code]);
      if (used[code] == 0 || cell == "*" || is_missing_cell(cell)) continue;
      first_fits = first_fits && fits(cell, first);
      second_fits = second_fits && fits(cell, second);
    }
    if (first_fits == second_fits) continue;
    if (preference == second_fits) return std::nullopt;
    preference = first_fits;
  }
  return preference;
}

}  // namespace

Reading Notation::read_numbers(Cells cells, Strays strays) const {
  if (options_.decimal_mark) return numbers_with(cells, *options_.decimal_mark, strays);
  Reading point = numbers_with(cells, '.', strays);
  const auto has_comma = [](std::string_view cell) { return cell.find(',') != cell.npos; };
  const bool commas = std::ranges::any_of(cells, has_comma);
  // Where commas part the cells, 1.234 is as plain as it looks.
  const std::optional<char> earlier = options_.earlier.decimal_mark;
  if (!commas && earlier != ',' && sheet_.dialect.delimiter == ',' && point.unread == 0)
    return point;
  Reading comma = numbers_with(cells, ',', strays);
  if (comma.read != point.read) return std::move(comma.read > point.read ? comma : point);

  const auto cell = first_difference(point, comma);
  if (!cell) return point;
  std::call_once(marks_surveyed_, [this] {
    prefers_point_ = sheet_prefers(sheet_, '.', ',', [](std::string_view text, char mark) {
      return parse_written_number(text, mark).has_value();
    });
  });
  if (prefers_point_) return std::move(*prefers_point_ ? point : comma);
  if (earlier) return std::move(earlier == '.' ? point : comma);
  if (sheet_.dialect.delimiter == ';' || (commas && sheet_.dialect.delimiter != ',')) {
    point.doubt = {
        *cell, fmt::format("could be {} or {}; say which with --decimal point or "
                           "--decimal comma",
                           format_number(point.values[*cell]), format_number(comma.values[*cell]))};
  }
  return point;
}

Reading Notation::read_dates(Cells cells, Strays strays) const {
  if (options_.date_order != DateOrder::unknown)
    return dates_with(cells, options_.date_order, strays);
  const DateOrder earlier = options_.earlier.date_order;
  if (earlier == DateOrder::year_first) {
    if (Reading year = dates_with(cells, earlier, Strays::stop); year.unread == 0) return year;
  }
  const auto checked = [&](Reading&& reading) {
    if (earlier == DateOrder::unknown) doubt_year_last(cells, reading);
    return std::move(reading);
  };
  Reading plain = dates_with(cells, DateOrder::unknown, Strays::stop);
  if (plain.unread == 0 && earlier != DateOrder::month_first) return checked(std::move(plain));
  Reading day = dates_with(cells, DateOrder::day_first, strays);
  Reading month = dates_with(cells, DateOrder::month_first, strays);
  if (day.read != month.read) return checked(std::move(day.read > month.read ? day : month));

  const auto cell = first_difference(day, month);
  if (!cell) return day;
  std::call_once(dates_surveyed_, [this] {
    prefers_day_ = sheet_prefers(
        sheet_, DateOrder::day_first, DateOrder::month_first,
        [](std::string_view text, DateOrder order) { return parse_date(text, order).has_value(); });
  });
  if (prefers_day_) return checked(std::move(*prefers_day_ ? day : month));
  if (earlier == DateOrder::day_first) return day;
  if (earlier == DateOrder::month_first) return month;
  day.doubt = {*cell,
               fmt::format("could be {} or {}; say whether the day or the month comes "
                           "first with --date-order dmy or --date-order mdy",
                           format_date(day.values[*cell]), format_date(month.values[*cell]))};
  return day;
}

Reading Notation::read_typed(Cells cells, Strays strays) {
  return numbers_with(cells, '.', strays);
}

Reading Notation::read_durations(Cells cells, Strays strays) {
  Reading reading = read_cells(cells, strays, parse_duration);
  reading.unit = Unit::duration;
  return reading;
}

}  // namespace roughcut
