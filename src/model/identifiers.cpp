#include "roughcut/model/identifiers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

constexpr std::size_t fewest_values = 10;
constexpr std::size_t fewest_row_numbers = 30;
constexpr std::size_t fewest_repeating_values = 30;
constexpr std::size_t most_rows_per_value = 5;
constexpr double least_distinct_share = 0.9;
// Folds and filters leave gaps in a row number.
constexpr double widest_mean_step = 3;

bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte & 0x80) != 0;
}

// `id` of `patient_id`, `PatientID` and `id.`.
std::string_view last_word(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  std::size_t start = name.size();
  while (start > 0 && is_letter(name[start - 1])) {
    --start;
    const bool capital = name[start] >= 'A' && name[start] <= 'Z';
    if (capital && start > 0 && name[start - 1] >= 'a') break;
  }
  return name.substr(start);
}

bool ends_in(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return spells(last_word(name), word); });
}

// `Unnamed: 0` is what pandas calls an index that it has saved.
bool named_like_row_number(std::string_view name) {
  return ends_in(name, {"id", "idx", "key", "no", "nr", "row", "serial"}) ||
         spells(name, "index") || name.starts_with("Unnamed: ");
}

bool counts_up_the_rows(const Column& column) {
  const std::span<const double> numbers = known_numbers(column);
  return numbers.size() >= fewest_row_numbers &&
         numbers.back() - numbers.front() < widest_mean_step * double(numbers.size()) &&
         std::ranges::adjacent_find(column.codes, std::greater_equal{}) == column.codes.end();
}

}  // namespace

bool is_identifier(const Training& training, std::size_t column) {
  const Table& table = training.table;
  const Column& cells = table.columns[column];
  if (cells.values < fewest_values || training.taxonomies[column]) return false;
  const bool holds_labels = cells.kind == Kind::text || table.nominal[column];
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (!holds_labels &&
      (cells.kind != Kind::number || !std::ranges::all_of(known_numbers(cells), is_whole))) {
    return false;
  }
  if (ends_in(cells.name, {"id", "nbr"}) &&
      cells.values >= std::min(fewest_repeating_values, table.rows) &&
      cells.values * most_rows_per_value >= table.rows) {
    return true;
  }
  if (cells.values < least_distinct_share * double(table.total_weight)) return false;
  return holds_labels || named_like_row_number(cells.name) ||
         (table.columns.size() > 1 && counts_up_the_rows(cells));
}

void announce_identifiers(const Training& training, Job& job) {
  for (std::size_t column = 0; column < training.table.columns.size(); ++column) {
    if (!is_identifier(training, column)) continue;
    job.notice("column " + in_quotes(training.table.columns[column].name) +
               " looks like an identifier, so no rule uses it");
  }
}

}  // namespace roughcut
