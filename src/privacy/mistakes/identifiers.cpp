#include "roughcut/privacy/mistakes/identifiers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/table/code_shapes.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/repeating_person.hpp"

namespace roughcut {
namespace {

// Enough rows to show what an identifier fixes, if its name does not give it away.
constexpr std::size_t most_rows_compared = 100'000;
constexpr Code fewest_kept_keys = 3;
constexpr Code fewest_kept_details = 10;

std::string repeated_person_text(const std::string& name, const std::string& why,
                                 std::string_view way_out) {
  return fmt::format(
      "column {} looks like a person's identifier that repeats ({}), and several rows of one "
      "person are not several people; name it with --person {}, or, if it is no person's, {}",
      in_quotes(name), why, shell_word(name), way_out);
}

// As a household's number is, whatever it is called: each value has a few rows, and the values were
// handed out, one after another or all of one length.
bool numbers_small_groups(const Column& column) {
  constexpr Code fewest_groups = 50;
  constexpr std::size_t most_rows_of_a_group = 10;
  constexpr std::size_t shortest_key = 5;
  const Code values = column.present_values();
  const std::size_t rows = column.codes.size();
  if (values < fewest_groups || rows > most_rows_of_a_group * values ||
      2 * rows < 3 * std::size_t{values} || named_as(column.name) == NamedAs::measure ||
      column.kind == Kind::date || column.role == ColumnRole::date)
    return false;
  const std::string first = column.label(0);
  bool is_one_length = first.size() >= shortest_key + (column.kind == Kind::number ? 1 : 0);
  bool is_consecutive = column.kind == Kind::number;
  bool is_round = column.kind == Kind::number;
  for (Code value = 0; value < values; ++value) {
    const std::string label = column.label(value);
    if (!has_code_shape(label) || label.find('.') != std::string::npos) return false;
    is_one_length = is_one_length && label.size() == first.size();
    is_consecutive = is_consecutive && column.numbers[value] == column.numbers[0] + value;
    is_round = is_round && label.ends_with('0');
  }
  return (is_consecutive && values >= 2 * fewest_groups) || (is_one_length && !is_round);
}

// How unlikely it is, as a logarithm, that chance made these rows agree where they do.
double surprise_of_agreement(const Table& table, const Column& key, std::span<const Row> rows) {
  constexpr std::size_t most_columns_compared = 64;
  double surprise = 0;
  for (const Column& other :
       std::span(table.columns).first(std::min(table.columns.size(), most_columns_compared))) {
    const Code shared = other.codes[rows[0]];
    if (&other == &key ||
        std::ranges::any_of(rows, [&](Row row) { return other.codes[row] != shared; }))
      continue;
    const auto share = static_cast<double>(std::ranges::count(other.codes, shared)) /
                       static_cast<double>(table.rows);
    surprise -= static_cast<double>(rows.size() - 1) * std::log(share);
  }
  return surprise;
}

// Most people have one row, but someone has several, which agree on what describes them.
std::optional<std::string> why_frequent_person(const Table& table, std::size_t index,
                                               std::span<const Code> persons) {
  constexpr Code fewest_keys = 10;
  constexpr Row fewest_rows_of_one = 3;
  constexpr std::size_t most_keys_tried = 20;
  const double least_surprise = std::log(1e4);
  const Column& column = table.columns[index];
  if (column.values < fewest_keys || column.kind == Kind::date ||
      named_as(column.name) == NamedAs::measure)
    return std::nullopt;
  std::vector<Row> counts(column.values);
  for (const Code value : column.codes) ++counts[value];
  if (5 * std::ranges::count(counts, 1) < 4 * std::ssize(counts)) return std::nullopt;
  std::size_t tried = 0;
  for (Code value = 0; value < column.values && tried < most_keys_tried; ++value) {
    if (counts[value] < fewest_rows_of_one || value == column.missing) continue;
    // A stand-in, a label or a fraction names nobody.
    const std::string label = column.label(value);
    if (label.size() < 2 || label.find_first_of("123456789") == std::string::npos ||
        label.find_first_of(" *.") != std::string::npos)
      continue;
    ++tried;
    std::vector<Row> rows;
    for (Row row = 0; row < table.rows; ++row) {
      if (column.codes[row] == value) rows.push_back(row);
    }
    const bool is_one_person = !persons.empty() && std::ranges::all_of(rows, [&](Row row) {
      return persons[row] == persons[rows[0]];
    });
    if (!is_one_person && surprise_of_agreement(table, column, rows) > least_surprise)
      return fmt::format("{} is in {} rows that agree on other columns", in_quotes(label),
                         rows.size());
  }
  return std::nullopt;
}

Table table_of_labels(const Sheet& sheet, std::span<const std::size_t> columns,
                      const CellOptions& cells) {
  Table table{.source = sheet.source, .rows = sheet.rows()};
  table.total_weight = static_cast<Count>(table.rows);
  for (const std::size_t index : columns) table.columns.push_back(read_labels(sheet, index, cells));
  return table;
}

}  // namespace

std::optional<std::string> repeated_person(const Table& table, std::size_t index,
                                           std::span<const Code> persons) {
  std::optional<std::string> why = why_named_person(table, index, persons);
  if (!why) why = why_fixing_person(table, index, persons);
  if (!why) why = why_frequent_person(table, index, persons);
  if (!why) return std::nullopt;
  const std::string& name = table.columns[index].name;
  if (named_for(name) == NamedFor::household_key) {
    return fmt::format(
        "column {0} looks like a household's identifier, which would be released for a large "
        "one; leave it out with --ignore {1}, or protect households with --person {1}",
        in_quotes(name), shell_word(name));
  }
  return repeated_person_text(
      name, *why,
      fmt::format("say --unrelated {} or give it a taxonomy with --taxonomy {}", shell_word(name),
                  shell_word(name + "=FILE")));
}

std::optional<std::string> repeated_person_left_out(const Sheet& sheet,
                                                    std::span<const std::size_t> left_out,
                                                    std::span<const Row> rows,
                                                    const CellOptions& cells,
                                                    std::span<const Code> persons) {
  if (left_out.empty()) return std::nullopt;
  if (!rows.empty())
    return repeated_person_left_out(take_rows(sheet, rows), left_out, {}, cells, persons);
  std::optional<Table> first_rows;
  for (const std::size_t index : left_out) {
    const std::string& name = sheet.columns[index].name;
    if (named_for(name) == NamedFor::household_key) continue;
    const Table alone = table_of_labels(sheet, {&index, 1}, cells);
    std::optional<std::string> why = why_named_person(alone, 0, persons);
    if (!why && alone.columns[0].values < sheet.rows()) {
      if (!first_rows) {
        std::vector<Row> taken(std::min(sheet.rows(), most_rows_compared));
        std::iota(taken.begin(), taken.end(), 0);
        std::vector<std::size_t> all(sheet.columns.size());
        std::iota(all.begin(), all.end(), 0);
        first_rows = table_of_labels(take_rows(sheet, taken), all, cells);
      }
      why = why_fixing_person(*first_rows, index, persons);
      if (!why) why = why_frequent_person(*first_rows, index, persons);
    }
    if (why) return repeated_person_text(name, *why, "say --unrelated " + shell_word(name));
  }
  return std::nullopt;
}

void refuse_person_spelled_twice(const Column& column, const std::string& source) {
  const std::vector<Lookalike> found = values_spelled_twice(column);
  if (found.empty()) return;
  throw InputError(fmt::format(
      "{}: {} and {} in column {} look like one person, who would count as two; spell them in one "
      "way or, if they are two, say --unrelated {}",
      source, in_quotes(found[0].target), in_quotes(column.label(found[0].value)),
      in_quotes(column.name), shell_word(column.name)));
}

std::optional<std::string> kept_identifier(const Column& column) {
  std::string why;
  const NamedFor named = named_for(column.name);
  if (column.role == ColumnRole::identifier || column.role == ColumnRole::person) {
    why = column.role_reason;
  } else if (named != NamedFor::nobody &&
             column.values >= (named == NamedFor::person_key || named == NamedFor::household_key
                                   ? fewest_kept_keys
                                   : fewest_kept_details)) {
    why = "by its name";
  } else if (numbers_small_groups(column)) {
    why = "each of its many values has a few rows, as a household has";
  } else {
    return std::nullopt;
  }
  return fmt::format(
      "column {0} looks like an identifier ({1}), and --keep would release it beside the secret; "
      "move it to {2}, or, if it identifies nobody, say --unrelated {3}",
      in_quotes(column.name), why, column.role == ColumnRole::person ? "--person" : "--ignore",
      shell_word(column.name));
}

}  // namespace roughcut
