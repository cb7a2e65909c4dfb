#include "roughcut/table/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

constexpr std::array<std::string_view, 6> units{"$", "€", "£", "¥", "₹", "%"};
constexpr std::array<std::string_view, 6> neutral_separators{" ",      "'",      "\u00a0",
                                                             "\u202f", "\u2009", "\u2019"};

constexpr std::array<std::string_view, 6> missing_words{"na", "n/a", "nan", "null", "<na>", "nat"};
constexpr std::array<std::string_view, 7> spreadsheet_errors{
    "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"};

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

bool is_long_whole(std::string_view text) {
  constexpr std::string_view largest = "9007199254740992";
  return text.size() >= largest.size() && leading_digits(text) == text.size() &&
         (text.size() > largest.size() || text > largest);
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_minus(std::string_view& text) {
  return take(text, "-") || take(text, "\u2212") || take(text, "\u2013");
}

std::string_view take_unit(std::string_view& text) {
  for (const std::string_view unit : units) {
    if (text.ends_with(unit)) {
      text.remove_suffix(unit.size());
    } else if (unit == "%" || !take(text, unit)) {
      continue;
    }
    text = trimmed(text);
    return unit;
  }
  return {};
}

// Takes the digits before the decimal mark. Groups have three digits; in India, all but the last
// have two.
std::optional<std::string> take_whole_part(std::string_view& text, char decimal_mark) {
  std::size_t group = leading_digits(text);
  std::string digits(text.substr(0, group));
  text.remove_prefix(group);
  std::string_view separator = decimal_mark == '.' ? "," : ".";
  for (const std::string_view neutral : neutral_separators) {
    if (text.starts_with(neutral)) separator = neutral;
  }
  if (!text.starts_with(separator)) return digits;
  if (group < 1 || group > 3) return std::nullopt;
  const std::size_t first_group = group;
  while (take(text, separator)) {
    group = leading_digits(text);
    if (group != 3 && (group != 2 || separator != "," || first_group == 3)) return std::nullopt;
    digits += text.substr(0, group);
    text.remove_prefix(group);
  }
  if (group != 3) return std::nullopt;
  return digits;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const bool negative = take(text, "-");
  if (!negative) take(text, "+");
  if (text.empty()) return std::nullopt;
  if (!is_digit(text[0]) && text[0] != '.' && !spells(text, "inf") && !spells(text, "infinity"))
    return std::nullopt;
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  if (number >= largest_exact_whole && text.find_first_of("eE") == text.npos &&
      is_long_whole(text.substr(0, text.find('.'))))
    return std::nullopt;
  return negative && number != 0 ? -number : number;
}

std::string format_number(double number) {
  constexpr double smallest_in_full = 1e-6;
  std::array<char, 32> text{};
  const double size = std::abs(number);
  const bool in_full = size == 0 || (size >= smallest_in_full && size <= largest_exact_whole);
  const auto written =
      in_full && number == std::trunc(number)
          ? std::to_chars(text.begin(), text.end(), static_cast<std::int64_t>(number))
          : std::to_chars(text.begin(), text.end(), number,
                          in_full ? std::chars_format::fixed : std::chars_format::scientific);
  return {text.begin(), written.ptr};
}

std::optional<WrittenNumber> parse_written_number(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.') {
    if (const auto plain = parse_number(text)) return WrittenNumber{*plain};
  }
  if (text.starts_with('\xEF')) {
    if (const std::string narrow = plain_form(text); narrow != text)
      return parse_written_number(narrow, decimal_mark);
  }
  const bool in_brackets = text.starts_with('(') && text.ends_with(')');
  if (in_brackets) text = text.substr(1, text.size() - 2);
  bool negative = in_brackets || take_minus(text);
  if (!negative) take(text, "+");
  const std::string_view unit = take_unit(text);
  negative = negative || take_minus(text);
  if (!negative && text.ends_with('-')) {
    negative = true;
    text.remove_suffix(1);
  }

  auto plain = take_whole_part(text, decimal_mark);
  if (!plain) return std::nullopt;
  if (take(text, {&decimal_mark, 1})) {
    *plain += '.';
  } else if (text.starts_with('.') || text.starts_with('-') || text.starts_with('+')) {
    return std::nullopt;
  }
  const auto number = parse_number(plain->append(text));
  if (!number) return std::nullopt;
  return WrittenNumber{negative && *number != 0 ? -*number : *number, unit};
}

std::optional<WrittenNumber> parse_written_number(std::string_view text) {
  const std::optional<WrittenNumber> number = parse_written_number(text, '.');
  return number ? number : parse_written_number(text, ',');
}

bool is_fraction(double number) {
  return number - std::floor(number) > 0;
}

bool is_numeral(std::string_view text) {
  return !text.empty() && leading_digits(text) == text.size();
}

bool is_missing_cell(std::string_view cell) {
  return cell.empty() || cell == "?" || is_missing_word(cell);
}

bool looks_like_code(std::string_view text) {
  const auto is_decimal = [](std::string_view rest) {
    return !rest.empty() && is_digit(rest[0]) &&
           rest.find_first_not_of("0123456789.,") == std::string_view::npos &&
           rest.find_first_of(".,") == rest.find_last_of(".,");
  };
  if (text.size() < 2) return false;
  const bool starts_a_code = text[0] == '0' || (text[0] >= 'A' && text[0] <= 'Z');
  return (starts_a_code && is_decimal(text.substr(1))) || is_long_whole(text);
}

bool is_missing_word(std::string_view text) {
  const auto is_text = [text](std::string_view word) { return spells(text, word); };
  if (text.starts_with('#')) return std::ranges::any_of(spreadsheet_errors, is_text);
  return text.size() <= 4 && std::ranges::any_of(missing_words, is_text);
}

}  // namespace roughcut
