#include "roughcut/model/learners/identifiers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut::learners {
namespace {

constexpr std::size_t fewest_values = 10;
constexpr std::size_t fewest_row_numbers = 30;
constexpr double least_distinct_share = 0.9;
// Folds and filters leave gaps in a row number.
constexpr double widest_mean_step = 3;

bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte & 0x80) != 0;
}

// `id` of `patient_id`, `PatientID` and `id 2`.
std::string_view last_word(std::string_view name) {
  while (!name.empty() && !is_letter(name.back())) name.remove_suffix(1);
  std::size_t start = name.size();
  while (start > 0 && is_letter(name[start - 1])) {
    --start;
    const bool capital = name[start] >= 'A' && name[start] <= 'Z';
    if (capital && start > 0 && name[start - 1] >= 'a') break;
  }
  return name.substr(start);
}

bool named_like_identifier(std::string_view name) {
  constexpr std::array words{"", "id", "idx", "key", "nbr", "no", "nr", "row", "serial", "unnamed"};
  const auto is_last = [last = last_word(name)](const char* word) { return spells(last, word); };
  return std::ranges::any_of(words, is_last) || spells(name, "index");
}

bool counts_up_the_rows(const Column& column) {
  const std::span<const double> numbers = known_numbers(column);
  return numbers.size() >= fewest_row_numbers &&
         numbers.back() - numbers.front() < widest_mean_step * double(numbers.size()) &&
         std::ranges::adjacent_find(column.codes, std::greater_equal{}) == column.codes.end();
}

}  // namespace

bool is_identifier(const Table& table, std::size_t column) {
  const Column& cells = table.columns[column];
  if (cells.values < fewest_values) return false;
  if (cells.values < least_distinct_share * double(table.total_weight)) return false;
  if (cells.kind == Kind::text || table.nominal[column]) return true;
  if (cells.kind != Kind::number) return false;
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (!std::ranges::all_of(known_numbers(cells), is_whole)) return false;
  return named_like_identifier(cells.name) ||
         (table.columns.size() > 1 && counts_up_the_rows(cells));
}

}  // namespace roughcut::learners
