#include "roughcut/files/missing_header.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "roughcut/files/sample_column.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

// Votes for data are positive, and those for names negative.
constexpr int weak_vote = 1;
constexpr int strong_vote = 2;

std::optional<double> number_in(std::string_view cell) {
  const auto number = parse_written_number(cell);
  return number ? std::optional(number->value) : std::nullopt;
}

bool is_year(std::string_view cell) {
  const auto number = parse_number(cell);
  return cell.size() == 4 && number >= 1800 && number <= 2100;
}

// `P0042` and `P0107` are both `a0`; `ann@x.org` is `a@a.a`.
std::string shape_of(std::string_view cell) {
  std::string shape;
  for (const unsigned char byte : cell) {
    const bool is_letter = byte >= 0x80 || std::isalpha(byte) != 0;
    const char sort = is_letter ? 'a' : std::isdigit(byte) != 0 ? '0' : static_cast<char>(byte);
    if (!shape.ends_with(sort)) shape += sort;
  }
  return shape;
}

std::vector<double> numbers_at(const SampleRow& row, std::span<const std::size_t> places) {
  std::vector<double> numbers;
  for (const std::size_t place : places) {
    if (place < row.cells.size()) numbers.push_back(number_in(row.cells[place]).value_or(NAN));
  }
  return numbers;
}

// `0,1,2`, `400,402,404`, or many that rise, where the rows below do not.
bool numbers_form_series(const SampleRow& first, std::span<const SampleRow> below) {
  constexpr std::size_t fewest_that_only_rise = 5;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < first.cells.size(); ++place) {
    if (number_in(first.cells[place])) places.push_back(place);
  }
  const auto is_series = [&](const SampleRow& row) {
    const std::vector<double> numbers = numbers_at(row, places);
    if (numbers.size() < 3) return false;
    bool rises = numbers.size() >= fewest_that_only_rise;
    bool is_even = numbers[1] != numbers[0];
    for (std::size_t at = 1; at < numbers.size(); ++at) {
      const double step = numbers[at] - numbers[at - 1];
      rises = rises && step > 0;
      is_even = is_even && std::abs(step - (numbers[1] - numbers[0])) <= 1e-9 * std::abs(step);
    }
    return rises || is_even;
  };
  return is_series(first) && 2 * std::ranges::count_if(below, is_series) < std::ssize(below);
}

int vote_of_numeral(std::string_view cell, const SampleColumn& column) {
  if (column.values.contains(cell)) return weak_vote;
  if (2 * column.numerals < column.filled) return column.numerals > 0 ? 0 : -weak_vote;
  const auto number = number_in(cell);
  std::vector<double> others;
  for (const std::string_view value : column.values) {
    if (const auto other = number_in(value)) others.push_back(*other);
  }
  if (!number) return others.empty() ? strong_vote : -strong_vote;  // A date.
  if (others.empty()) return -strong_vote;
  if (is_year(cell) && std::ranges::none_of(column.values, is_year)) return -strong_vote;
  constexpr double ranges_away = 5;
  const auto [least, most] = std::ranges::minmax(others);
  const double reach = ranges_away * std::max({most - least, std::abs(most), 1.0});
  return *number < least - reach || *number > most + reach ? -weak_vote : weak_vote;
}

int vote_of_word(std::string_view cell, const SampleColumn& column) {
  // A column `milk` may hold `milk` or nothing.
  if (column.values.contains(cell)) return column.values.size() > 1 ? strong_vote : 0;
  if (column.holds_numerals()) return -strong_vote;
  const std::string shape = shape_of(cell);
  const auto is_alike = [&](std::string_view value) { return shape_of(value) == shape; };
  if (column.holds_categories()) return -weak_vote;
  if (std::ranges::none_of(column.values, is_alike)) return -weak_vote;
  const bool is_telling = shape.find_first_of("0@") != std::string::npos && cell.size() > 3;
  return is_telling ? weak_vote : 0;
}

}  // namespace

bool looks_like_data(const SampleRow& first, std::span<const SampleRow> below) {
  const std::vector<SampleColumn> columns = sample_columns(below, first.cells.size());
  const bool has_series = numbers_form_series(first, below);
  int for_data = 0;
  int for_names = 0;
  std::size_t numeral_columns = 0;
  std::size_t named_numeral_columns = 0;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const std::string_view cell = first.cells[place];
    const SampleColumn& column = columns[place];
    if (cell.empty() || column.filled == 0) continue;
    int vote = weak_vote;
    if (is_number_or_date(cell)) {
      vote = has_series ? -weak_vote : vote_of_numeral(cell, column);
    } else if (!is_missing_cell(cell) && !is_stand_in(cell)) {
      vote = vote_of_word(cell, column);
      if (column.holds_numerals()) ++named_numeral_columns;
    }
    if (column.holds_numerals()) ++numeral_columns;
    (vote > 0 ? for_data : for_names) += std::abs(vote);
  }
  if (numeral_columns > 0 && named_numeral_columns == numeral_columns) return false;
  // `id,10,20,50`: a record has no word over a column of numbers.
  if (named_numeral_columns > 0) for_names += for_names + strong_vote;
  return for_data > 0 && for_data >= for_names;
}

}  // namespace roughcut
