#include "roughcut/table/value_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "roughcut/table/bands.hpp"
#include "roughcut/table/code_shapes.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

std::vector<Count> rows_by_value(const Table& table, const Column& column) {
  std::vector<Count> counts(column.values);
  for (Row row = 0; row < table.rows; ++row) counts[column.codes[row]] += table.weight(row);
  return counts;
}

Repetition repetition_of(const Table& table, const Column& column) {
  if (column.values == table.total_weight) return {.rows = column.present_values()};
  std::vector<Count> counts = rows_by_value(table, column);
  counts.resize(column.present_values());
  if (counts.empty()) return {};
  const Count rows = std::reduce(counts.begin(), counts.end());
  const Count commonest = std::ranges::max(counts);
  return {rows, rows - std::ssize(counts) - (2 * commonest < rows ? commonest - 1 : 0)};
}

TextShapes text_shapes(const Column& column) {
  constexpr Code most_sampled = 500;
  const Code present = column.present_values();
  const Code step = present / most_sampled + 1;
  const Code sampled = (present + step - 1) / step;
  TextShapes shapes;
  const auto add = [](double& count, bool holds) { count += holds ? 1 : 0; };
  for (Code code = 0; code < present; code += step) {
    const std::string_view text = column.texts[code];
    shapes.mean_words += static_cast<double>(std::ranges::count(text, ' ') + 1);
    if (text.find_first_of("0123456789") == std::string_view::npos) continue;
    add(shapes.numbers, parse_written_number(text, column.decimal_mark).has_value());
    add(shapes.dates, parse_date(text, column.date_order).has_value());
    add(shapes.codes, has_code_shape(text));
    add(shapes.lettered_codes, looks_like_code(text));
    add(shapes.bands, parse_band(text).has_value());
  }
  for (double* share : {&shapes.numbers, &shapes.dates, &shapes.codes, &shapes.lettered_codes,
                        &shapes.bands, &shapes.mean_words})
    *share /= std::max<Code>(sampled, 1);
  return shapes;
}

NumberShapes number_shapes(const Column& column) {
  const std::span numbers = column.present_numbers();
  NumberShapes shapes{
      .whole = std::ranges::all_of(numbers, [](double x) { return x == std::floor(x); }),
      .least = numbers.front(),
      .median = numbers[numbers.size() / 2],
      .greatest = numbers.back()};
  if (!shapes.whole || shapes.least < 0 || shapes.greatest > largest_exact_whole) return shapes;
  constexpr std::size_t fewest_long_digits = 8;
  const std::size_t digits = format_number(shapes.least).size();
  if (digits >= fewest_long_digits && digits == format_number(shapes.greatest).size())
    shapes.long_digits = static_cast<int>(digits);
  const auto within = [&](double low, double high) {
    return shapes.least >= low && shapes.greatest <= high;
  };
  shapes.may_be_times = within(1700, 2100) || within(1e9, 2e9) || within(1e12, 2e12);
  return shapes;
}

bool is_in_units(const Column& column) {
  const Strings& cells = column.kind == Kind::text ? column.texts : column.spellings;
  constexpr std::size_t most_sampled = 20;
  for (std::size_t code = 0; code < cells.size(); code += cells.size() / most_sampled + 1) {
    const auto number = parse_written_number(cells[code], column.decimal_mark);
    if (number && !number->unit.empty()) return true;
  }
  return false;
}

Column numbers_among_words(const Column& column) {
  Column found{.kind = Kind::number};
  for (Code code = 0; code < column.present_values(); ++code) {
    if (const auto number = parse_written_number(column.texts[code], column.decimal_mark))
      found.numbers.push_back(number->value);
  }
  std::ranges::sort(found.numbers);
  found.numbers.erase(std::ranges::unique(found.numbers).begin(), found.numbers.end());
  found.values = static_cast<Code>(found.numbers.size());
  return found;
}

double repeats_by_chance(const Column& column) {
  constexpr Code neighbours = 8;
  double repeats = 0;
  for (Code code = neighbours; code < column.present_values(); code += neighbours) {
    // At d values for each whole number, a draw meets an earlier one about d / 2 times.
    const double density = neighbours / (column.numbers[code] - column.numbers[code - neighbours]);
    repeats += neighbours * density / 2;
  }
  return repeats;
}

}  // namespace roughcut
