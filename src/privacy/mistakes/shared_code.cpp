#include <algorithm>
#include <cmath>

#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

// Answers that mean nothing without their column.
constexpr std::string_view plain_answers[] = {
    "yes",     "no",     "true",      "false",  "pos",     "neg",      "positive", "negative",
    "present", "absent", "none",      "other",  "unknown", "na",       "n/a",      "null",
    "low",     "medium", "high",      "normal", "norm",    "abnormal", "up",       "down",
    "steady",  "never",  "sometimes", "often",  "always",  "mild",     "moderate", "severe",
    "good",    "bad",    "on",        "off",    "ja",      "nein",     "nee",      "oui",
    "non",     "si",     "sí",        "sim",    "não",     "nei",      "nej",      "refused"};
constexpr Code most_values_of_a_rating = 5;
constexpr Code most_values_of_a_scale = 11;
constexpr double least_overlap = 0.3;

bool is_plain_answer(const std::string& key) {
  return key.size() <= 1 || is_among(key, plain_answers);
}

// Counts and ratings fill most of their range, or are no whole numbers; codes are scattered.
bool holds_amounts(const Column& column) {
  if (column.kind != Kind::number) return false;
  const std::span<const double> numbers(column.numbers.data(),
                                        column.values - (column.missing ? 1 : 0));
  return numbers.empty() || numbers[numbers.size() * 3 / 4] - numbers[numbers.size() / 4] <
                                static_cast<double>(numbers.size());
}

bool have_like_names(const Column& a, const Column& b) {
  const std::vector<std::string> words = words_of(b.name);
  return words_of(a.name) == words;
}

bool share_a_word(const Column& a, const Column& b) {
  const std::vector<std::string> first = words_of(a.name);
  const std::vector<std::string> second = words_of(b.name);
  return std::ranges::find_first_of(first, second) != first.end();
}

// `042` in a column of codes is `42` in one that was read as numbers.
std::string key_of(const Column& column, Code code) {
  std::string key = folded(column.label(code));
  if (key.size() > 1 && key.find_first_not_of("0123456789.") == std::string::npos) {
    key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  }
  return key;
}

// The share of a column's filled cells whose value is `shared`.
double share_of_cells(const Column& column, const std::vector<bool>& shared,
                      std::span<const Count> weights) {
  Count filled = 0;
  Count found = 0;
  for (Row row = 0; row < column.codes.size(); ++row) {
    const Count weight = weights.empty() ? 1 : weights[row];
    filled += column.codes[row] != column.missing ? weight : 0;
    found += shared[column.codes[row]] ? weight : 0;
  }
  return static_cast<double>(found) / static_cast<double>(std::max<Count>(filled, 1));
}

}  // namespace

std::optional<std::string> shared_target_code(const Column& target,
                                              const std::vector<bool>& is_target,
                                              const Column& known, std::span<const Count> weights) {
  const auto is_codes = [](const Column& column) {
    return column.kind == Kind::text || column.kind == Kind::number;
  };
  if (!is_codes(target) || !is_codes(known)) return std::nullopt;

  Dictionary keys;
  std::vector<Code> key_of_value(target.values);
  std::vector<bool> wanted(target.values);
  for (Code code = 0; code < target.values; ++code) {
    const std::string key = key_of(target, code);
    key_of_value[code] = keys.code_of(key);
    if (is_target[code] && !is_plain_answer(key)) wanted[key_of_value[code]] = true;
    if (is_target[code] && looks_like_code(target.label(code))) wanted[key_of_value[code]] = true;
  }
  if (std::ranges::count(wanted, true) == 0) return std::nullopt;

  const std::size_t target_keys = keys.size();
  std::vector<bool> in_target(known.values);
  std::vector<bool> key_in_known(target_keys);
  std::optional<Code> match;
  for (Code code = 0; code < known.values; ++code) {
    const Code key = keys.code_of(key_of(known, code));
    if (key >= target_keys || code == known.missing) continue;
    in_target[code] = key_in_known[key] = true;
    if (wanted[key] && !match) match = code;
  }
  if (!match) return std::nullopt;
  std::vector<bool> in_known(target.values);
  for (Code code = 0; code < target.values; ++code)
    in_known[code] = key_in_known[key_of_value[code]];

  const std::string code = known.label(*match);
  const double known_overlap = share_of_cells(known, in_target, weights);
  const double target_overlap = share_of_cells(target, in_known, weights);
  bool same_kind = false;
  if (looks_like_code(code)) {
    same_kind = true;
  } else if (!parse_number(code)) {
    // A few shared words are a rating, unless the user singled one of them out.
    const bool is_rating =
        known.values <= most_values_of_a_rating && std::ranges::count(is_target, false) == 0;
    same_kind = share_a_word(target, known) || (known_overlap >= least_overlap && !is_rating);
  } else if (holds_amounts(target) || holds_amounts(known)) {
    same_kind = have_like_names(target, known) && target.values > most_values_of_a_scale;
  } else {
    same_kind =
        have_like_names(target, known) || std::min(known_overlap, target_overlap) >= least_overlap;
  }
  return same_kind ? std::optional(code) : std::nullopt;
}

}  // namespace roughcut
