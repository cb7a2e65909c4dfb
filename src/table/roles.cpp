#include "roughcut/table/roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/diagnoses.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/repeating_person.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

constexpr std::array<std::string_view, 8> role_names{"category", "identifier", "person", "code",
                                                     "date",     "measure",    "weight", "text"};

/// Fewer values than this may all differ by chance, or be one row for each of a few categories.
constexpr Code fewest_identifiers = 10;
/// A named key with a value for every few rows is of no more use to a rule than an identifier.
constexpr Code fewest_repeating_keys = 30;
constexpr Count most_rows_per_key = 5;
/// What fixes other columns in more rows than this may be a product or a site, which rules can use.
constexpr Count most_rows_per_unnamed_person = 10;
/// Measured numbers that lie this close would repeat; handed-out ones repeat far less.
constexpr double fewest_repeats_by_chance = 12;
constexpr double most_share_of_repeats = 0.2;
/// The share of a text column's values that gives it their shape.
constexpr double most_values = 0.75;
constexpr double fewest_words_of_text = 4;

struct Guess {
  ColumnRole role = ColumnRole::category;
  std::string reason;
  bool names_rows = false;
};

class RoleFinder {
 public:
  RoleFinder(const Table& table, std::size_t index, bool counts_only)
      : table_(table), index_(index), counts_only_(counts_only) {}

  Guess find() {
    if (values_ < 2) return {.reason = values_ == 0 ? "every cell is missing" : "one value"};
    if (column_.kind == Kind::date) return {ColumnRole::date, "every value is a date"};
    if (column_.kind == Kind::boolean) return {.reason = "true or false"};
    if (auto person = as_person()) return std::move(*person);
    return column_.kind == Kind::number ? of_numbers() : of_texts();
  }

 private:
  const Repetition& repetition() {
    if (!repetition_) repetition_ = repetition_of(table_, column_);
    return *repetition_;
  }

  std::string values_in_rows() {
    return fmt::format("{} values in {} rows", with_commas(values_),
                       with_commas(repetition().rows));
  }

  std::optional<Guess> as_person() {
    auto reason = why_named_person(table_, index_);
    if (reason) return Guess{ColumnRole::person, values_in_rows() + ", and " + *reason, true};
    if (!counts_only_) reason = why_fixing_person(table_, index_);
    if (!reason) return std::nullopt;
    return Guess{ColumnRole::person, std::move(*reason),
                 repetition().rows <= most_rows_per_unnamed_person * values_ && !may_be_amounts()};
  }

  // Each person's income singles them out as well as a number that was handed out, but it also
  // describes them.
  [[nodiscard]] bool may_be_amounts() const {
    if (column_.kind != Kind::number || is_named_as_identifier()) return false;
    const bool fills_its_range = column_.numbers[values_ - 1] - column_.numbers[0] < 2.0 * values_;
    const bool one_length = column_.label(0).size() == column_.label(values_ - 1).size();
    return named_ == NamedAs::measure || is_in_units(column_) || !(fills_its_range || one_length);
  }

  [[nodiscard]] bool is_named_as_identifier() const {
    return named_ == NamedAs::key || named_ == NamedAs::serial ||
           named_for(column_.name) != NamedFor::nobody;
  }

  // A column that is mostly missing tells something by being filled in, unless it is a key.
  bool all_but_few_differ() {
    constexpr Count most_rows_per_value = 5;
    const bool named = is_named_as_identifier();
    if (values_ < fewest_identifiers) return false;
    if (!named && table_.total_weight > most_rows_per_value * values_) return false;
    const Repetition& found = repetition();
    return found.repeats * 10 <= values_ && (named || found.rows * 2 >= table_.total_weight);
  }

  std::optional<Guess> as_named_key() {
    const bool is_key = named_ == NamedAs::key ||
                        (named_ == NamedAs::serial && values_ >= 10 * fewest_repeating_keys);
    const bool is_dense = is_key && values_ >= fewest_repeating_keys &&
                          repetition().rows <= most_rows_per_key * values_;
    if (!is_dense && !(is_named_as_identifier() && all_but_few_differ())) return std::nullopt;
    return identifier("and named as one");
  }

  Guess identifier(std::string_view why) {
    return {ColumnRole::identifier,
            fmt::format("{}{}{}", values_in_rows(), why.empty() ? "" : ", ", why), true};
  }

  Guess of_texts() {
    if (const auto revision = diagnoses_in(column_); revision && !is_named_as_identifier())
      return {ColumnRole::code, revision == Icd::nine ? "ICD-9 diagnoses" : "ICD-10 diagnoses"};
    const TextShapes shapes = text_shapes(column_);
    if (shapes.dates >= most_values) return {ColumnRole::date, "dates, but with words among them"};
    const bool may_be_codes = named_ == NamedAs::code || shapes.lettered_codes > 0;
    if (shapes.numbers >= most_values && !may_be_codes && !table_.nominal[index_] &&
        !is_named_as_identifier() && named_ != NamedAs::numbering) {
      if (all_but_few_differ() && !is_in_units(column_)) {
        if (auto guess = as_handed_out(numbers_among_words(column_))) return std::move(*guess);
      }
      return {ColumnRole::measure, "numbers, but words among them make each a label"};
    }
    if (shapes.mean_words >= fewest_words_of_text && values_ >= fewest_identifiers &&
        repetition().rows <= most_rows_per_key * values_) {
      return {ColumnRole::free_text,
              fmt::format("{}, of about {:.0f} words", values_in_rows(), shapes.mean_words),
              all_but_few_differ()};
    }
    if (auto key = as_named_key()) return std::move(*key);
    if (all_but_few_differ()) return identifier("");
    if (shapes.codes >= most_values && values_ > 2 && shapes.bands < most_values)
      return {ColumnRole::code, "values in the shape of codes, which rows share"};
    if (named_ == NamedAs::code || named_ == NamedAs::key)
      return {ColumnRole::code, "labels that rows share, and named as a code"};
    return {.reason = shapes.bands >= most_values ? "bands of a scale" : "labels that rows share"};
  }

  Guess of_numbers() {
    const NumberShapes shapes = number_shapes(column_);
    const bool nominal = table_.nominal[index_];
    if (!nominal) {
      if (column_.unit == Unit::percent) return {ColumnRole::measure, "percentages"};
      if (column_.unit == Unit::duration) return {ColumnRole::measure, "durations"};
      if (const auto why = why_weights(shapes); !why.empty())
        return {ColumnRole::weight, std::string(why)};
    }
    if (shapes.whole) {
      if (auto guess = as_identifying_numbers()) return std::move(*guess);
    }
    if (values_ == 2 && shapes.whole) return {.reason = "two values"};
    if (nominal) return {ColumnRole::code, "--nominal makes its numbers labels"};
    if (shapes.least >= 0 && (named_ == NamedAs::code || (named_ == NamedAs::key && shapes.whole)))
      return {ColumnRole::code, "numbers that rows share, and named as a code"};
    return {ColumnRole::measure, shapes.whole ? "whole numbers" : "numbers with fractions"};
  }

  std::optional<Guess> as_identifying_numbers() {
    if (auto key = as_named_key()) return key;
    if (!all_but_few_differ()) return std::nullopt;
    if (table_.nominal[index_]) return identifier("");
    return is_in_units(column_) ? std::nullopt : as_handed_out(column_);
  }

  // Whether numbers that nearly all differ show, without a name, that they are no measurements.
  std::optional<Guess> as_handed_out(const Column& numbers) {
    if (numbers.values < fewest_identifiers) return std::nullopt;
    const NumberShapes shapes = number_shapes(numbers);
    if (!shapes.whole) return std::nullopt;
    // Alone beside a target, it is what the table is about.
    if (named_ == NamedAs::measure || named_ == NamedAs::date || shapes.may_be_times ||
        table_.columns.size() <= 2)
      return std::nullopt;
    if (shapes.long_digits > 0)
      return identifier(fmt::format("all of {} digits", shapes.long_digits));
    const double by_chance = repeats_by_chance(numbers);
    if (by_chance < fewest_repeats_by_chance ||
        static_cast<double>(repetition().repeats) > most_share_of_repeats * by_chance)
      return std::nullopt;
    return identifier("where measurements so close together would repeat");
  }

  [[nodiscard]] std::string_view why_weights(const NumberShapes& shapes) const {
    if (column_.missing || shapes.least < 0) return {};
    const NamedWeight named = named_weight(column_.name);
    if (named == NamedWeight::count && shapes.whole)
      return "whole numbers, named as a count of rows";
    // Bodies and cars differ less, and parcels weigh less.
    const bool as_in_surveys = shapes.median > 1000 && shapes.greatest > 10 * shapes.least;
    if (named == NamedWeight::sampling || (named == NamedWeight::either && as_in_surveys))
      return "never negative or missing, and named as a survey's weight";
    return {};
  }

  const Table& table_;
  std::size_t index_;
  bool counts_only_;
  const Column& column_ = table_.columns[index_];
  Code values_ = column_.present_values();
  NamedAs named_ = named_as(column_.name);
  std::optional<Repetition> repetition_;  // Counted only for a column that needs it.
};

Guess as_stated(ColumnRole role) {
  return {role, "--role says so",
          role == ColumnRole::identifier || role == ColumnRole::person ||
              role == ColumnRole::free_text};
}

}  // namespace

std::string_view role_name(ColumnRole role) {
  return role_names.at(static_cast<std::size_t>(role));
}

StatedRoles stated_roles(const Sheet& sheet, const std::vector<std::string>& entries) {
  StatedRoles stated(sheet.columns.size());
  for (const std::string& entry : entries) {
    const std::size_t sign = entry.rfind('=');
    const auto* const name = sign == std::string::npos
                                 ? role_names.end()
                                 : std::ranges::find(role_names, folded(entry.substr(sign + 1)));
    if (name == role_names.end()) {
      throw InputError(fmt::format("--role takes COL=ROLE, not {}; the roles are {}",
                                   in_quotes(entry), fmt::join(role_names, ", ")));
    }
    stated[sheet.column_index(entry.substr(0, sign), "--role")] =
        static_cast<ColumnRole>(name - role_names.begin());
  }
  return stated;
}

bool is_role_of_labels(std::optional<ColumnRole> role) {
  return role == ColumnRole::category || role == ColumnRole::code;
}

void assign_roles(Table& table, const StatedRoles& stated, bool counts_only, Job& job) {
  std::vector<Guess> guesses(table.columns.size());
  for_each_column(guesses.size(), table.rows, job, [&](std::size_t index) {
    guesses[index] =
        stated[index] ? as_stated(*stated[index]) : RoleFinder(table, index, counts_only).find();
  });
  for (std::size_t index = 0; index < guesses.size(); ++index) {
    Column& column = table.columns[index];
    column.role = guesses[index].role;
    column.role_reason = std::move(guesses[index].reason);
    column.names_rows = guesses[index].names_rows;
    if (column.role == ColumnRole::code && column.kind == Kind::number) table.nominal[index] = true;
  }
}

}  // namespace roughcut
