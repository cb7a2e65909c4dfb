#include "roughcut/privacy/mistakes/secret_terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::string_view plain_answers[] = {
    "yes",     "no",       "true",    "false",   "positive", "negative", "pos",       "neg",
    "present", "absent",   "none",    "other",   "unknown",  "missing",  "na",        "null",
    "low",     "medium",   "high",    "normal",  "norm",     "abnormal", "up",        "down",
    "steady",  "never",    "rarely",  "often",   "always",   "mild",     "moderate",  "severe",
    "good",    "bad",      "poor",    "fair",    "on",       "off",      "sometimes", "refused",
    "routine", "priority", "urgent",  "current", "former",   "some",     "several",   "most",
    "all",     "agree",    "neutral", "ja",      "nein",     "nee",      "disagree",  "oui",
    "non",     "si",       "sim",     "nao",     "nei",      "nej"};
// Everyday words of many senses: a race, a surname and the colour of a car.
constexpr std::string_view words_of_many_senses[] = {
    "white",  "black", "brown", "red",     "green",  "blue", "yellow", "grey",  "gray",
    "single", "own",   "home",  "private", "new",    "old",  "small",  "large", "north",
    "south",  "east",  "west",  "open",    "closed", "won",  "lost",   "left"};
constexpr std::string_view affirmations[] = {"yes", "y",       "true", "t",   "1",  "positive",
                                             "pos", "present", "ja",   "oui", "si", "sí"};
constexpr std::string_view denying_before[] = {"no",  "non",     "not",    "never",
                                               "nor", "without", "denies", "denied"};
constexpr std::string_view denying_after[] = {"negative", "free"};

constexpr std::size_t longest_sought = 64;
constexpr std::size_t shortest_distinct = 3;
constexpr std::size_t shortest_with_plural = 5;
constexpr std::size_t longest_icd9_code = 5;
constexpr std::size_t longest_icd10_code = 7;

bool is_run_of_digits(const CellWord& word) {
  return word.text.find_first_not_of("0123456789") == std::string::npos;
}

bool has_word_of_letters(std::span<const CellWord> words) {
  return std::ranges::any_of(
      words, [](const CellWord& word) { return word.text.size() > 1 && !is_run_of_digits(word); });
}

std::string run_together(std::span<const CellWord> words) {
  std::string key;
  for (const CellWord& word : words) key += word.text;
  return key;
}

bool is_denied(std::span<const CellWord> words, std::size_t first, std::size_t last) {
  const auto precedes = [&](std::size_t at) { return at > 0 && !words[at].begins_item; };
  if (precedes(first) && is_among(words[first - 1].text, denying_before)) return true;
  return last + 1 < words.size() && precedes(last + 1) &&
         is_among(words[last + 1].text, denying_after);
}

void keep_most_telling(std::optional<Mention>& best, const Mention& mention) {
  if (!best || mention.telling > best->telling) best = mention;
}

}  // namespace

std::span<const std::string_view> answer_words() {
  return plain_answers;
}

std::span<const std::string_view> common_words() {
  return words_of_many_senses;
}

void SecretTerms::add_value(const std::string& value, bool is_code) {
  const Numerals numerals = numerals_in(value);
  const std::vector<CellWord> words = cell_words(value);
  const std::string key = loose_key(value);
  if (key.empty()) return;
  const bool is_bare = key.find_first_of("<>=+-") == std::string::npos;
  // `65 years` is no part of `under 65 years`.
  const bool is_amount = key.find_first_of("<>=") != std::string::npos ||
                         (!words.empty() && is_run_of_digits(words[0]));
  if (is_bare && numerals.found.size() == 1 && numerals.other_words == 0 &&
      (is_code || key.size() > 1)) {
    const Numeral& numeral = numerals.found[0];
    const bool is_distinct = numeral.letter != 0 && numeral.key.size() >= shortest_distinct;
    Term term{value, is_distinct ? Telling::distinct : Telling::common};
    if (!is_code && numeral.letter == 0) term.amount = numeral.number;
    // So that `B 20` and `B20,1` are found too.
    if (numeral.dotted) {
      std::string with_comma = folded(value);
      std::ranges::replace(with_comma, '.', ',');
      wholes_.emplace(with_comma, term);
    }
    if (is_distinct) wholes_.emplace(key, term);
    codes_.emplace(numeral.key, std::move(term));
  } else if (has_word_of_letters(words) && !is_amount && value.size() <= longest_sought) {
    add_phrase(words, value);
  } else {
    const bool is_answer = key.size() == 1 || key == "n/a";
    wholes_.emplace(key, Term{value, is_answer                       ? Telling::answer
                                     : value.size() > longest_sought ? Telling::distinct
                                                                     : Telling::common});
  }
}

void SecretTerms::add_pattern(const ValuePattern& pattern) {
  using Scale = ValuePattern::Scale;
  if (pattern.scale != Scale::code && pattern.scale != Scale::diagnosis) return;
  const std::string stem = pattern.text.substr(0, pattern.text.size() - 1);
  if (pattern.text.ends_with('*') && stem.size() >= shortest_distinct) return add_value(stem, true);
  for (const char first : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    if (first <= '9' && pattern.scale != Scale::diagnosis) continue;
    for (int rest = 0; rest < 100; ++rest) {
      const std::string category = fmt::format("{}{:02}", first, rest);
      if (pattern.matches(category) && pattern.matches(category + ".9")) add_value(category, true);
    }
  }
}

void SecretTerms::add_subject(std::string_view column, const std::string& value) {
  const bool is_flag = is_among(folded(value), affirmations);
  std::vector<CellWord> words =
      cell_words(is_flag ? fmt::to_string(fmt::join(written_words_of(column), " ")) : value);
  if (!is_flag && (words.empty() || words.back().text != "positive")) return;
  std::erase_if(words, [](const CellWord& word) {
    return is_flag_word(word.text) || is_run_of_digits(word);
  });
  if (has_word_of_letters(words) && run_together(words).size() >= shortest_distinct) {
    add_phrase(words, is_flag ? std::string(column) : value);
  }
}

void SecretTerms::add_phrase(std::span<const CellWord> words, const std::string& value) {
  const std::string key = run_together(words);
  Term term{.value = value, .in_capitals = std::ranges::all_of(words, &CellWord::in_capitals)};
  if (key.size() < shortest_distinct || is_among(key, words_of_many_senses)) {
    term.telling = Telling::common;
  }
  if (is_among(key, plain_answers)) term.telling = Telling::answer;
  for (const CellWord& word : words) term.words += (term.words.empty() ? "" : " ") + word.text;
  if (key.size() >= shortest_with_plural && term.telling == Telling::distinct) {
    phrases_.emplace(key + 's', term).first->second.words += 's';
  }
  phrases_.insert_or_assign(key, std::move(term));
  longest_phrase_ = std::max(longest_phrase_, key.size() + 1);
}

std::optional<Mention> SecretTerms::find(std::string_view cell) const {
  std::optional<Mention> best;
  if (!phrases_.empty()) find_phrases(cell, best);
  if (!codes_.empty()) find_codes(cell, best);
  if (!wholes_.empty()) find_wholes(cell, best);
  return best;
}

void SecretTerms::find_wholes(std::string_view cell, std::optional<Mention>& best) const {
  if (const auto found = wholes_.find(loose_key(cell)); found != wholes_.end()) {
    return keep_most_telling(best, {&found->second, found->second.telling, /*whole=*/true});
  }
  if (parse_written_number(cell)) return;  // `1,5` is no list.
  for (std::size_t start = 0; start < cell.size();) {
    const std::size_t end = std::min(cell.find_first_of(";,|\n", start), cell.size());
    const auto found = wholes_.find(loose_key(cell.substr(start, end - start)));
    if (found != wholes_.end()) keep_most_telling(best, {&found->second, found->second.telling});
    start = end + 1;
  }
}

void SecretTerms::find_phrases(std::string_view cell, std::optional<Mention>& best) const {
  const std::vector<CellWord> words = cell_words(cell);
  std::string key;
  for (std::size_t first = 0; first < words.size(); ++first) {
    key.clear();
    for (std::size_t last = first; last < words.size() && key.size() < longest_phrase_; ++last) {
      key += words[last].text;
      const auto found = phrases_.find(key);
      if (found == phrases_.end() || is_denied(words, first, last)) continue;
      const Term& term = found->second;
      const bool whole = first == 0 && last + 1 == words.size();
      // `TB` alone may be a place's or a firm's initials, but hardly in a sentence.
      const bool is_acronym = !whole && term.telling == Telling::common && term.in_capitals &&
                              words[first].in_capitals && first == last;
      keep_most_telling(best, {&term, is_acronym ? Telling::distinct : term.telling, whole});
    }
  }
}

void SecretTerms::find_codes(std::string_view cell, std::optional<Mention>& best) const {
  const Numerals numerals = numerals_in(cell);
  const bool whole = numerals.found.size() == 1 && numerals.other_words == 0;
  for (const Numeral& numeral : numerals.found) {
    const std::string_view key = numeral.key;
    const bool has_category =
        key.size() <= (numeral.letter != 0 ? longest_icd10_code : longest_icd9_code);
    const std::size_t shortest =
        std::min(key.size(), has_category ? shortest_distinct : key.size());
    for (std::size_t size = key.size(); size >= shortest; --size) {
      const auto found = codes_.find(key.substr(0, size));
      if (found == codes_.end()) continue;
      const Term& term = found->second;
      // Among words or after a sign, as in `42 days` or `<42`, a number is an amount.
      const bool is_listed = numerals.other_words <= numerals.found.size() - 1 &&
                             cell.find_first_of("<>") == std::string_view::npos &&
                             !cell.ends_with('+');
      if (term.amount && (*term.amount != numeral.number || !is_listed || cell.starts_with('-')))
        continue;
      const bool is_narrower = size < key.size();
      // `04210` may be a postcode, and `250.01` alone a price.
      const bool is_marked =
          !term.amount &&
          (numeral.announced || (numeral.padded && (numeral.dotted || !is_narrower)) ||
           (numeral.dotted && !is_narrower && numerals.other_words > 0));
      // A code may also come before its description.
      const bool leads = &numeral == numerals.found.data() && cell[0] >= '0' && cell[0] <= '9';
      if (numeral.letter == 0 && !is_marked && !is_listed && !leads) continue;
      keep_most_telling(best, {.term = &term,
                               .telling = is_marked ? Telling::distinct : term.telling,
                               .whole = whole,
                               .numeral = true});
    }
  }
}

}  // namespace roughcut
