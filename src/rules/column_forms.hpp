#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/rules/rule.hpp"
#include "roughcut/table/numbers.hpp"

/// Rules carry the forms of their columns, so that other rows are read as their own were.
namespace roughcut {

/// Whether the labels would be fewer if they were read as numbers.
template <typename Labels>
bool spells_a_number_twice(const Labels& labels) {
  std::set<double> numbers;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    const std::optional<double> number = parse_number(labels[at]);
    if (number && !numbers.insert(*number).second) return true;
  }
  return false;
}

/// Adds the form, unless it says only what any reader would assume.
void add_form(RuleSet& rules, ColumnForm form);
/// Those of all the columns that say more.
std::vector<ColumnForm> forms_of(const Table& table);
/// Keeps the forms of the columns that the rules name.
void drop_unused_forms(RuleSet& rules);

/// Says nothing, if the rules do not.
ColumnForm form_of(const RuleSet& rules, const std::string& column);

/// The members of `READ COLUMN AS {...}`.
std::vector<std::string> form_words(const ColumnForm& form);
/// False if the word is none of those.
bool take_form_word(std::string_view word, ColumnForm& form);

/// Whether its numbers lie from -1 to 1, and have fractions.
bool looks_like_shares(const Column& column);
/// Throws InputError if the rules bound the column in percent and it holds shares, or the reverse.
void refuse_other_scale(const RuleSet& rules, const Column& column, std::string_view source);

}  // namespace roughcut
