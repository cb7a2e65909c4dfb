#include "roughcut/table/serial_days.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "roughcut/table/dates.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

double seconds_of_serial(double serial) {
  constexpr double per_second = 1000;
  return std::round((serial - serial_of_1970) * seconds_per_day * per_second) / per_second;
}

std::optional<double> parse_serial_day(std::string_view text) {
  const auto is_of_a_number = [](char byte) { return byte != '-' && byte != '/' && byte <= '9'; };
  if (!std::ranges::all_of(text, is_of_a_number)) return std::nullopt;
  const auto number = parse_written_number(text);
  if (!number || !number->unit.empty() || !is_serial_day(number->value)) return std::nullopt;
  // A saved fraction of a day has too few digits for more than whole seconds.
  return std::round(seconds_of_serial(number->value));
}

bool has_recent_serial_day(std::span<const std::string_view> cells) {
  constexpr double serial_of_1980 = 29221;
  const double since = seconds_of_serial(serial_of_1980);
  return std::ranges::any_of(cells, [&](auto cell) { return parse_serial_day(cell) >= since; });
}

std::optional<double> parse_compact_date(std::string_view text) {
  constexpr std::size_t day_digits = 8;
  if (text.ends_with(".0")) text.remove_suffix(2);
  if (std::min(text.find_first_not_of("0123456789"), text.size()) < day_digits) return std::nullopt;
  const std::string_view year = text.substr(0, 4);
  if (year < "1850" || (year > "2100" && year != "9999")) return std::nullopt;
  std::string iso = fmt::format("{}-{}-{}", year, text.substr(4, 2), text.substr(6, 2));
  text.remove_prefix(day_digits);
  if (text.empty()) return parse_date(iso);
  if (text.starts_with('T')) text.remove_prefix(1);
  if (text.size() < 4) return std::nullopt;
  iso += fmt::format("T{}:{}{}{}", text.substr(0, 2), text.substr(2, 2), text.size() > 5 ? ":" : "",
                     text.substr(4));
  return parse_date(iso);
}

std::optional<double> parse_numeric_date(std::string_view text) {
  const auto compact = parse_compact_date(text);
  return compact ? compact : parse_serial_day(text);
}

void spell_numeric_dates(std::span<std::string_view> cells, Strings& texts) {
  std::vector<std::size_t> places;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const auto seconds = parse_numeric_date(cells[cell]);
    if (!seconds) continue;
    places.push_back(cell);
    texts.push_back(format_date(*seconds));
  }
  const std::size_t first = texts.size() - places.size();
  for (std::size_t at = 0; at < places.size(); ++at) cells[places[at]] = texts[first + at];
}

}  // namespace roughcut
