#include "roughcut/table/repeating_person.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

constexpr Code fewest_values_by_name = 3;
constexpr Code fewest_values = 20;
constexpr std::size_t most_pairs = 2000;
// People are described near their identifier, and looking further would cost the width squared.
constexpr std::size_t most_neighbours = 64;
// A column is fixed if chance alone would make this many pairs differ, and a tenth as many do.
constexpr double fewest_differences_by_chance = 10;
constexpr double most_share_of_chance = 0.1;

using Pairs = std::vector<std::pair<Row, Row>>;

// The share of rows with a label that a release would have: `*`, `102*`, `10 to 19`.
double generalized_share(const Column& column) {
  if (column.kind != Kind::text) return 0;
  std::vector<bool> is_label(column.values);
  for (Code code = 0; code < column.values; ++code) {
    const std::string_view text = column.texts[code];
    is_label[code] = text.ends_with('*') || text.find(" to ") != std::string_view::npos;
  }
  const auto labels =
      std::ranges::count_if(column.codes, [&](Code code) { return is_label[code]; });
  return static_cast<double>(labels) / static_cast<double>(column.codes.size());
}

// Such labels repeat because they hide people. Some stray ones among identifiers hide nobody.
bool is_generalized(const Column& column) {
  constexpr double least_share = 0.2;
  return generalized_share(column) >= least_share;
}

// The rows of a release's group agree on everything, and its last group is `*` in many columns.
bool is_release(std::span<const Column> columns) {
  return std::ranges::count_if(columns, [](const Column& column) {
           constexpr double least_share = 0.01;
           return column.kind == Kind::text && column.find("*") &&
                  generalized_share(column) >= least_share;
         }) >= 2;
}

// A sample of the rows that repeat a value, each with the first that had it. Neighbours would
// mostly be one person's rows, and so make an age seem to fix all else. A long table is read in
// evenly spaced chunks, which meet a person twice whether or not it is sorted.
Pairs repeats_in(const Column& column, std::span<const Code> persons) {
  constexpr std::size_t chunk = 4096;
  constexpr std::size_t most_chunks = 64;
  constexpr Row unseen = ~Row{0};
  const std::size_t rows = column.codes.size();
  std::vector<Row> first(column.values, unseen);
  Pairs pairs;
  for (std::size_t start = 0; start < rows; start += std::max(chunk, rows / most_chunks)) {
    for (auto row = static_cast<Row>(start); row < std::min(rows, start + chunk); ++row) {
      const Code code = column.codes[row];
      if (first[code] == unseen) first[code] = row;
      const Row before = first[code];
      if (before == row || code == column.missing) continue;
      if (persons.empty() || persons[before] != persons[row]) pairs.emplace_back(before, row);
    }
  }
  Pairs sample;
  for (std::size_t at = 0; at < pairs.size(); at += pairs.size() / most_pairs + 1)
    sample.push_back(pairs[at]);
  return sample;
}

bool has_repeat(const Table& table, const Column& column, std::span<const Code> persons) {
  constexpr Row unseen = ~Row{0};
  const std::optional<Code> hidden = column.kind == Kind::text ? column.find("*") : std::nullopt;
  std::vector<Row> first(column.values, unseen);
  for (Row row = 0; row < column.codes.size(); ++row) {
    const Code code = column.codes[row];
    if (code == column.missing || code == hidden) continue;
    if (first[code] == unseen) first[code] = row;
    if (persons.empty() ? first[code] != row || table.weight(row) > 1
                        : persons[first[code]] != persons[row])
      return true;
  }
  return false;
}

bool agrees_within(const Column& column, const Pairs& pairs) {
  double differences = 0;
  std::vector<Code> codes;
  for (const auto& [first, second] : pairs) {
    differences += column.codes[first] != column.codes[second] ? 1 : 0;
    if (differences > most_share_of_chance * static_cast<double>(pairs.size())) return false;
    codes.push_back(column.codes[second]);
  }
  std::ranges::sort(codes);
  const auto size = static_cast<double>(codes.size());
  double by_chance = size;
  for (auto run = codes.begin(); run != codes.end();) {
    const auto end = std::upper_bound(run, codes.end(), *run);
    by_chance -= std::pow(static_cast<double>(end - run), 2) / size;
    run = end;
  }
  return by_chance >= fewest_differences_by_chance &&
         differences <= most_share_of_chance * by_chance;
}

// As `word_freq_email` does, whose name ends as a key's. A key may have a point, but is not
// below 1.
bool holds_rates(const Column& column) {
  const std::span<const double> numbers = column.present_numbers();
  return 2 * std::ranges::count_if(numbers, is_fraction) > std::ssize(numbers) && numbers[0] < 1;
}

bool could_be_identifiers(const Column& column) {
  return column.values >= fewest_values && column.kind != Kind::date &&
         std::ranges::none_of(column.numbers, is_fraction);
}

bool is_named_for_someone(const Table& table, const Column& column) {
  constexpr Count rows_of_a_group = 5;
  const bool has_many = column.values >= fewest_values / 2;
  if (holds_rates(column)) return false;
  switch (named_for(column.name)) {
    case NamedFor::person_key:
    case NamedFor::household_key:
      return column.values >= fewest_values_by_name;
    case NamedFor::person:
      return has_many;
    // Two people may share a name, so a few repeats mean nothing.
    case NamedFor::personal_detail:
      return has_many && table.total_weight >= rows_of_a_group * column.values;
    case NamedFor::nobody:
      break;
  }
  return false;
}

}  // namespace

std::optional<std::string> why_named_person(const Table& table, std::size_t index,
                                            std::span<const Code> persons) {
  const Column& column = table.columns[index];
  if (!is_named_for_someone(table, column) || !has_repeat(table, column, persons) ||
      is_generalized(column))
    return std::nullopt;
  return named_for(column.name) == NamedFor::household_key ? "named for a household"
                                                           : "named for a person";
}

std::optional<std::string> why_fixing_person(const Table& table, std::size_t index,
                                             std::span<const Code> persons) {
  const Column& column = table.columns[index];
  if (column.values == column.codes.size() || !could_be_identifiers(column)) return std::nullopt;
  const Pairs pairs = repeats_in(column, persons);
  if (static_cast<double>(pairs.size()) < fewest_differences_by_chance) return std::nullopt;
  const std::size_t count = std::min(table.columns.size(), most_neighbours);
  const std::span<const Column> neighbours =
      std::span(table.columns)
          .subspan(std::min(index - std::min(index, count / 2), table.columns.size() - count),
                   count);

  // A postcode fixes its town and its county too, but a town fixes its county. A person fixes
  // things that have nothing to do with each other.
  std::vector<std::pair<const Column*, Pairs>> fixed;
  for (const Column& other : neighbours) {
    if (&other == &column || !agrees_within(other, pairs)) continue;
    Pairs own = repeats_in(other, column.codes);
    for (const auto& [earlier, earlier_pairs] : fixed) {
      if (agrees_within(other, earlier_pairs) || agrees_within(*earlier, own)) continue;
      if (is_generalized(column) || is_release(neighbours)) return std::nullopt;
      return fmt::format("each of its {} values fixes {} and {}", with_commas(column.values),
                         in_quotes(earlier->name), in_quotes(other.name));
    }
    constexpr std::size_t most_compared = 8;
    if (fixed.size() < most_compared) fixed.emplace_back(&other, std::move(own));
  }
  return std::nullopt;
}

}  // namespace roughcut
