#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

constexpr std::string_view people[] = {
    "patient", "pat",      "pt",      "person",  "member",      "customer",   "cust",
    "client",  "subject",  "subj",    "user",    "employee",    "emp",        "student",
    "pupil",   "account",  "citizen", "nhs",     "participant", "respondent", "beneficiary",
    "bene",    "resident", "donor",   "insured", "individual",  "subscriber", "national"};
constexpr std::string_view numbers[] = {"id",  "ids", "identifier", "nbr",  "no",  "nr",
                                        "num", "key", "number",     "uuid", "ref", "hash"};
constexpr std::string_view identifiers[] = {"mrn", "ssn", "pid", "uid", "usubjid", "empi", "email"};
// What a person is called or reached by, with its words run together.
constexpr std::string_view personal_details[] = {
    "name",     "fullname", "firstname", "lastname",    "surname", "familyname", "givenname",
    "forename", "phone",    "telephone", "phonenumber", "mobile",  "address",    "emailaddress"};

constexpr Code fewest_values_by_name = 3;
constexpr Code fewest_values = 20;
constexpr std::size_t most_pairs = 2000;
// A column is fixed if chance alone would make this many pairs differ, and a tenth as many do.
constexpr double fewest_differences_by_chance = 10;
constexpr double most_share_of_chance = 0.1;

using Pairs = std::vector<std::pair<Row, Row>>;

bool is_named_for_a_person(const Column& column) {
  const std::vector<std::string> words = words_of(column.name);
  if (words.empty()) return false;
  std::string name;
  for (const std::string& word : words) name += word;
  if (name == "id" || name == "medicalrecordnumber" || is_among(words.back(), identifiers)) {
    return true;
  }
  // A bare `patient` may be a flag or a kind of patient, which have few values.
  if (is_among(name, people)) return column.values >= fewest_values / 2;
  return std::ranges::any_of(people, [&](std::string_view person) {
    return std::ranges::any_of(numbers, [&](std::string_view number) {
      const bool in_words =
          words.size() >= 2 && words.back() == number && words.end()[-2] == person;
      return in_words || name == fmt::format("{}{}", person, number) ||
             (number == "id" && name == fmt::format("id{}", person));
    });
  });
}

// Two people may share a name, so a few repeats mean nothing, and are hidden as any identifier is.
// Names that each fill a group would be released.
bool repeats_a_personal_detail(const Column& column, Count rows) {
  constexpr Count rows_of_a_group = 5;
  if (column.values < fewest_values / 2 || rows < rows_of_a_group * column.values) return false;
  std::string name;
  for (const std::string& word : words_of(column.name)) {
    if (!name.empty() || !is_among(word, people)) name += word;
  }
  return is_among(name, personal_details);
}

bool has_hidden_cells(const Column& column) {
  return column.kind == Kind::text && column.find(root_label);
}

// In a release, labels such as `*`, `102*` and `10 to 19` repeat because they hide people. A stray
// one among identifiers does not make a release.
bool is_generalized(const Column& column) {
  if (column.kind != Kind::text) return false;
  std::vector<bool> is_label(column.values);
  for (Code code = 0; code < column.values; ++code) {
    const std::string_view text = column.texts[code];
    is_label[code] = text.ends_with(root_label) || text.find(" to ") != std::string_view::npos;
  }
  constexpr std::size_t one_in = 50;
  const auto labels =
      std::ranges::count_if(column.codes, [&](Code code) { return is_label[code]; });
  return static_cast<std::size_t>(labels) * one_in > column.codes.size();
}

// Rows that repeat a value, each with the row before it that had that value.
Pairs repeats_in(const Column& column, std::span<const Code> persons) {
  constexpr Row unseen = ~Row{0};
  std::vector<Row> last(column.values, unseen);
  Pairs pairs;
  for (Row row = 0; row < column.codes.size(); ++row) {
    const Code code = column.codes[row];
    const Row before = std::exchange(last[code], row);
    if (before == unseen || code == column.missing) continue;
    if (persons.empty() || persons[before] != persons[row]) pairs.emplace_back(before, row);
  }
  return pairs;
}

Pairs sample_of(const Pairs& pairs) {
  Pairs sample;
  for (std::size_t at = 0; at < pairs.size(); at += pairs.size() / most_pairs + 1) {
    sample.push_back(pairs[at]);
  }
  return sample;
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

bool could_be_identifiers(const Column& column) {
  const auto is_fraction = [](double number) { return number - std::floor(number) > 0; };
  return column.values >= fewest_values && column.kind != Kind::date &&
         std::ranges::none_of(column.numbers, is_fraction);
}

}  // namespace

std::optional<std::string> why_repeated_person(const Table& table, std::size_t index,
                                               std::span<const Code> persons) {
  const Column& column = table.columns[index];
  const bool named = (column.values >= fewest_values_by_name && is_named_for_a_person(column)) ||
                     repeats_a_personal_detail(
                         column, std::max<Count>(table.total_weight, std::ssize(column.codes)));
  if ((!named && !could_be_identifiers(column)) || is_generalized(column)) return std::nullopt;
  const Pairs pairs = sample_of(repeats_in(column, persons));
  const bool has_weights = persons.empty() && table.total_weight > static_cast<Count>(table.rows);
  if (named && (!pairs.empty() || has_weights)) return "by its name";

  // A postcode fixes its town and its county too, but a town fixes its county. A person fixes
  // things that have nothing to do with each other.
  std::vector<const Column*> fixed;
  for (const Column& other : table.columns) {
    if (&other == &column || !agrees_within(other, pairs)) continue;
    for (const Column* earlier : fixed) {
      if (agrees_within(other, sample_of(repeats_in(*earlier, column.codes))) ||
          agrees_within(*earlier, sample_of(repeats_in(other, column.codes)))) {
        continue;
      }
      // The rows of a release's group agree on everything.
      if (std::ranges::any_of(table.columns, has_hidden_cells)) return std::nullopt;
      return fmt::format("each of its {} values fixes {} and {}", column.values,
                         in_quotes(earlier->name), in_quotes(other.name));
    }
    constexpr std::size_t most_compared = 8;
    if (fixed.size() < most_compared) fixed.push_back(&other);
  }
  return std::nullopt;
}

}  // namespace roughcut
