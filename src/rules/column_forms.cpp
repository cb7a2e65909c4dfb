#include "roughcut/rules/column_forms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

// In the order of the enumerators.
constexpr std::array<std::string_view, 4> date_order_words{"", "dmy", "mdy", "ymd"};
constexpr std::array<std::string_view, 3> unit_words{"", "percent", "duration"};
constexpr std::string_view first_year_words = "years from ";

bool are_shares(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= 1; }) &&
         std::ranges::any_of(numbers, [](double number) { return number > std::floor(number); });
}

std::vector<double> bounds_on(const RuleSet& rules, const std::string& column) {
  std::vector<double> bounds;
  const std::string key = folded(column);
  const auto add = [&](const Condition& condition) {
    if (condition.form != Condition::Form::range || folded(condition.column) != key) return;
    for (const std::optional<double>& bound : {condition.range.low, condition.range.high}) {
      if (bound) bounds.push_back(*bound);
    }
  };
  for (const Rule& rule : rules.rules) {
    for_each_condition(rule, add);
    std::ranges::for_each(rule.subject(), add);
  }
  return bounds;
}

}  // namespace

void add_form(RuleSet& rules, ColumnForm form) {
  if (form.conventions.decimal_mark == '.') form.conventions.decimal_mark.reset();
  if (form != ColumnForm{form.column}) rules.forms.push_back(std::move(form));
}

std::vector<ColumnForm> forms_of(const Table& table) {
  RuleSet rules;
  for (const Column& column : table.columns) {
    if (column.names_rows) continue;
    add_form(rules, {column.name, conventions_of(column), column.unit,
                     spells_a_number_twice(column.texts)});
  }
  return std::move(rules.forms);
}

void drop_unused_forms(RuleSet& rules) {
  std::set<std::string> used;
  const auto add = [&](const Condition& condition) { used.insert(condition.column); };
  for (const Rule& rule : rules.rules) {
    for_each_condition(rule, add);
    std::ranges::for_each(rule.subject(), add);
  }
  std::erase_if(rules.forms, [&](const ColumnForm& form) { return !used.contains(form.column); });
}

ColumnForm form_of(const RuleSet& rules, const std::string& column) {
  Strings names;
  for (const ColumnForm& form : rules.forms) names.push_back(form.column);
  const std::optional<std::size_t> index = find_name(column, names);
  return index ? rules.forms[*index] : ColumnForm{column};
}

std::vector<std::string> form_words(const ColumnForm& form) {
  const auto& [decimal_mark, date_order, first_year] = form.conventions;
  std::vector<std::string> words;
  if (decimal_mark) words.emplace_back(decimal_mark == ',' ? "decimal comma" : "decimal point");
  words.emplace_back(date_order_words[static_cast<std::size_t>(date_order)]);
  if (first_year) words.push_back(fmt::format("{}{}", first_year_words, *first_year));
  words.emplace_back(unit_words[static_cast<std::size_t>(form.unit)]);
  if (form.is_text) words.emplace_back("text");
  std::erase(words, "");
  return words;
}

bool take_form_word(std::string_view word, ColumnForm& form) {
  const auto place_in = [&](const auto& words) {
    const auto is_word = [&](std::string_view each) { return spells(word, each); };
    return (std::ranges::find_if(words, is_word) - words.begin()) % std::ssize(words);
  };
  if (const auto order = place_in(date_order_words); order > 0) {
    form.conventions.date_order = static_cast<DateOrder>(order);
  } else if (const auto unit = place_in(unit_words); unit > 0) {
    form.unit = static_cast<Unit>(unit);
  } else if (spells(word, "decimal comma") || spells(word, "decimal point")) {
    form.conventions.decimal_mark = spells(word, "decimal comma") ? ',' : '.';
  } else if (spells(word, "text")) {
    form.is_text = true;
  } else {
    if (!spells(word.substr(0, first_year_words.size()), first_year_words)) return false;
    const double year = parse_number(word.substr(first_year_words.size())).value_or(0);
    if (year < 1000 || year > 9000 || year != std::floor(year)) return false;
    form.conventions.first_year = static_cast<int>(year);
  }
  return true;
}

bool looks_like_shares(const Column& column) {
  return column.kind == Kind::number && column.unit == Unit::none &&
         are_shares(column.present_numbers());
}

void refuse_other_scale(const RuleSet& rules, const Column& column, std::string_view source) {
  const bool in_percent = form_of(rules, column.name).unit == Unit::percent;
  if (in_percent && looks_like_shares(column)) {
    throw InputError(fmt::format(
        "{} has column {} in percent, and {} has shares such as 0.9 there; write its cells with a "
        "% sign, or the bounds as shares and without READ ... AS {{percent}}",
        rules.source, in_quotes(column.name), source));
  }
  if (!in_percent && column.unit == Unit::percent && !are_shares(column.present_numbers()) &&
      are_shares(bounds_on(rules, column.name))) {
    throw InputError(
        fmt::format("{} bounds column {} by shares such as 0.9, and {} has percentages there; "
                    "write the bounds with a % sign: 90%, or 0.9% if that is meant",
                    rules.source, in_quotes(column.name), source));
  }
}

}  // namespace roughcut
