#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "roughcut/table/strings.hpp"

/// Dates as spreadsheets count them: 45376 is 25 March 2024, and 45376.5 is its noon.
namespace roughcut {

constexpr double serial_of_1970 = 25569;

/// The seconds since 1970, to the millisecond.
double seconds_of_serial(double serial);

/// Whether it could be a day of 1908 to 2099. A year is less, and a date written 20240325 is more.
bool is_serial_day(double number);

/// The seconds since 1970, if the text is such a number.
std::optional<double> parse_serial_day(std::string_view text);

/// Whether some cell is a serial day after 1980. Other programs count days from 1960 or 1970, and
/// their counts do not reach that far.
bool has_recent_serial_day(std::span<const std::string_view> cells);

/// Replaces each serial day by its ISO 8601 text, which is kept in `texts`.
void spell_serial_days(std::span<std::string_view> cells, Strings& texts);

}  // namespace roughcut
