#include "roughcut/table/serial_days.hpp"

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
  auto number = parse_written_number(text, '.');
  if (!number) number = parse_written_number(text, ',');
  if (!number || !number->unit.empty() || !is_serial_day(number->value)) return std::nullopt;
  // A saved fraction of a day has too few digits for more than whole seconds.
  return std::round(seconds_of_serial(number->value));
}

bool has_recent_serial_day(std::span<const std::string_view> cells) {
  constexpr double serial_of_1980 = 29221;
  const double since = seconds_of_serial(serial_of_1980);
  return std::ranges::any_of(cells, [&](auto cell) { return parse_serial_day(cell) >= since; });
}

void spell_serial_days(std::span<std::string_view> cells, Strings& texts) {
  std::vector<std::size_t> places;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const auto seconds = parse_serial_day(cells[cell]);
    if (!seconds) continue;
    places.push_back(cell);
    texts.push_back(format_date(*seconds));
  }
  const std::size_t first = texts.size() - places.size();
  for (std::size_t at = 0; at < places.size(); ++at) cells[places[at]] = texts[first + at];
}

}  // namespace roughcut
