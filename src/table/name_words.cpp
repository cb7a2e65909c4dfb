#include "roughcut/table/name_words.hpp"

#include <algorithm>
#include <cctype>

namespace roughcut {
namespace {

constexpr std::string_view measure_words[] = {
    "age",      "amount", "balance",  "cm",         "cost",  "count",   "days",  "distance",
    "duration", "eur",    "fee",      "height",     "hours", "kg",      "lb",    "lbs",
    "length",   "mean",   "months",   "ms",         "paid",  "percent", "price", "rate",
    "revenue",  "salary", "score",    "since",      "size",  "sum",     "to",    "total",
    "usd",      "weeks",  "weight",   "width",      "years", "mg",      "ml",    "mm",
    "speed",    "volume", "pressure", "temperature"};
constexpr std::string_view code_words[] = {
    "code", "codes",   "dx",      "diag",    "diagnosis", "diagnoses", "proc",    "procedure",
    "cpt",  "version", "release", "section", "clause",    "chapter",   "question"};
constexpr std::string_view date_words[] = {"date",     "dob",   "birthdate", "birthday",
                                           "datetime", "datum", "fecha"};
// In `bmi_at_diagnosis` and `time per question`, the last word is not what the name is of.
constexpr std::string_view prepositions[] = {"at",   "per",   "before", "after",
                                             "from", "until", "pre",    "post"};

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  std::vector<std::string> words;
  unsigned char last = ' ';
  for (const unsigned char byte : name) {
    if (is_letter(byte)) {
      if (!is_letter(last) || (std::isupper(byte) != 0 && std::islower(last) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(byte));
    }
    last = byte;
  }
  return words;
}

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The last word says what a name is of, as in `diagnosis date` and `date code`.
NamedAs named_as(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return NamedAs::nothing;
  if (std::ranges::any_of(words, [](auto& word) { return is_among(word, measure_words); }))
    return NamedAs::measure;
  const std::string& last = words.back();
  const bool is_event =
      words.size() > 1 && (last == "on" || last == "at") && words.end()[-2].ends_with("ed");
  const bool is_date_of = words.size() > 1 && words[0] == "date" &&
                          (words[1] == "of" || last.ends_with("ed") || last == "time");
  if (is_among(last, date_words) || is_event || is_date_of) return NamedAs::date;
  const auto is_preposition = [](auto& word) { return is_among(word, prepositions); };
  if (std::any_of(words.begin() + 1, words.end(), is_preposition)) return NamedAs::nothing;
  const bool is_icd =
      std::ranges::any_of(words, [](auto& word) { return word.starts_with("icd"); });
  return is_icd || is_among(last, code_words) ? NamedAs::code : NamedAs::nothing;
}

}  // namespace roughcut
