#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace roughcut {

/// Whole numbers up to this size are exact as doubles. Longer ones are codes.
constexpr double largest_exact_whole = 9007199254740992.0;

/// Reads a number as programs write it: `-1.5`, `+3`, `2e-3`, `inf`. A code is no number: `042`,
/// or more digits than a double tells apart.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that `parse_number` reads back exactly: `1`, `0.25`, `1e-09`.
std::string format_number(double number);

struct WrittenNumber {
  double value = 0;
  std::string_view unit;  ///< A currency or percent sign, if there was one.
};

/// Reads a number as people write it too: `1,234.5`, `1 234,5`, `$12`, `12 %`, `(1.50)`.
std::optional<WrittenNumber> parse_written_number(std::string_view text, char decimal_mark);

/// With a decimal point, or else a comma: for a cell whose column's notation is not known.
std::optional<WrittenNumber> parse_written_number(std::string_view text);

/// Finite, and not whole.
bool is_fraction(double number);

/// One or more digits, and nothing else.
bool is_numeral(std::string_view text);

/// Whether the text has the shape of a code: `042`, `V08`, `E11.9`, or a very long run of digits.
bool looks_like_code(std::string_view text);

/// Whether the text means "missing" among numbers or dates: NA, NaN, null, #DIV/0! and so on.
bool is_missing_word(std::string_view text);
/// The same, or empty, or `?`.
bool is_missing_cell(std::string_view cell);

}  // namespace roughcut
