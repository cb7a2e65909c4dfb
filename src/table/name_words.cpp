#include "roughcut/table/name_words.hpp"

#include <algorithm>
#include <cctype>

#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

constexpr std::string_view measure_words[] = {
    "age",      "amount", "balance",  "cm",         "cost",  "count",   "days",  "distance",
    "duration", "eur",    "fee",      "height",     "hours", "kg",      "lb",    "lbs",
    "length",   "mean",   "months",   "ms",         "paid",  "percent", "price", "rate",
    "revenue",  "salary", "score",    "since",      "size",  "sum",     "to",    "total",
    "usd",      "weeks",  "weight",   "width",      "years", "mg",      "ml",    "mm",
    "speed",    "volume", "pressure", "temperature"};
// Only as the last word, since there are a `wait_date` and an `income_code`.
constexpr std::string_view measure_ends[] = {"elapsed", "wait", "minutes",
                                             "seconds", "year", "income"};
// `number_diagnoses`, `n_codes`
constexpr std::string_view counting_words[] = {"number", "num", "n", "nb", "total"};
constexpr std::string_view code_words[] = {"code", "codes",     "dx",   "diag", "diagnosis",
                                           "proc", "procedure", "cpt",  "drg",  "nuts",
                                           "fips", "naics",     "hcpcs"};
constexpr std::string_view postcode_words[] = {"zip", "zipcode", "postcode", "postal", "plz"};
constexpr std::string_view numbering_words[] = {"version", "release",  "section",  "clause",
                                                "chapter", "question", "diagnoses"};
constexpr std::string_view key_words[] = {"id", "ids", "identifier", "key", "uuid", "guid", "hash"};
constexpr std::string_view serial_words[] = {"nbr", "no",  "nr",     "num",  "number", "ref",
                                             "idx", "row", "serial", "seqn", "rownum"};
// As a whole name. `Unnamed: 0` is what pandas calls an index that it has saved.
constexpr std::string_view record_words[] = {"index",       "unnamed", "basket",
                                             "transaction", "invoice", "receipt"};
constexpr std::string_view people[] = {
    "patient", "pat",      "pt",      "person",  "member",      "customer",   "cust",
    "client",  "subject",  "subj",    "user",    "employee",    "emp",        "student",
    "pupil",   "account",  "citizen", "nhs",     "participant", "respondent", "beneficiary",
    "bene",    "resident", "donor",   "insured", "individual",  "subscriber", "national"};
constexpr std::string_view households[] = {"household", "hh", "family", "fam"};
constexpr std::string_view personal_keys[] = {"mrn",     "ssn",  "pid",  "uid",
                                              "usubjid", "empi", "email"};
// What a person is called or reached by, with its words run together.
constexpr std::string_view personal_details[] = {
    "name",     "fullname", "firstname", "lastname",    "surname", "familyname", "givenname",
    "forename", "phone",    "telephone", "phonenumber", "mobile",  "address",    "emailaddress"};
constexpr std::string_view survey_words[] = {"sampling", "sample",    "survey", "design", "final",
                                             "person",   "household", "case",   "post",   "svy"};
constexpr std::string_view row_counts[] = {"n", "count", "freq", "frequency"};
constexpr std::string_view date_words[] = {"date",     "dob",   "birthdate", "birthday",
                                           "datetime", "datum", "fecha"};
constexpr std::string_view addressing_words[] = {"ship", "bill", "sold", "deliver", "mail"};
// In `bmi_at_diagnosis` and `time per question`, the last word is not what the name is of.
constexpr std::string_view prepositions[] = {"at",   "per",   "before", "after",
                                             "from", "until", "pre",    "post"};

constexpr std::string_view outcome_words[] = {
    "outcome", "target",  "label",    "readmitted", "readmission", "died",
    "death",   "dead",    "deceased", "mortality",  "survived",    "relapse",
    "churn",   "churned", "default",  "defaulted",  "fraud",       "recidivism"};

constexpr std::string_view flag_words[] = {
    "has",    "had",       "is",        "was",       "ever",    "any",    "flag",
    "ind",    "indicator", "status",    "result",    "test",    "tested", "positive",
    "pos",    "dx",        "diag",      "diagnosis", "class",   "target", "outcome",
    "label",  "value",     "diagnosed", "yn",        "history", "of",     "hx",
    "secret", "case",      "answer",    "response",  "group",   "type"};

using NameWords = std::vector<std::string>;

bool has_any(const NameWords& words, std::span<const std::string_view> wanted) {
  return std::ranges::any_of(words, [&](auto& word) { return is_among(word, wanted); });
}

std::string run_together(std::span<const std::string> words) {
  std::string name;
  for (const std::string& word : words) name += word;
  return name;
}

// `patient_id`, `patientid`, `id_patient`
bool is_key_of(const NameWords& words, std::span<const std::string_view> owners) {
  const auto is_key = [](std::string_view word) {
    return is_among(word, key_words) || is_among(word, serial_words);
  };
  if (words.size() >= 2 && is_key(words.back()) && is_among(words.end()[-2], owners)) return true;
  const std::string joined = run_together(words);
  const std::string_view name = joined;
  return std::ranges::any_of(owners, [&](std::string_view owner) {
    return (name.starts_with(owner) && is_key(name.substr(owner.size()))) ||
           (name.starts_with("id") && name.substr(2) == owner);
  });
}

}  // namespace

std::vector<std::string> written_words_of(std::string_view name) {
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  const auto is_lower = [&](std::size_t at) {
    return at < name.size() && name[at] >= 'a' && name[at] <= 'z';
  };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_letter(name[at])) continue;
    // `HIVResult` is two words, but `IDs` and `EMail` are one.
    const bool is_upper = name[at] >= 'A' && name[at] <= 'Z';
    if (at == 0 || !is_letter(name[at - 1]) ||
        (is_upper &&
         (is_lower(at - 1) || (words.back().size() > 1 && is_lower(at + 1) && is_lower(at + 2)))))
      words.emplace_back();
    words.back() += name[at];
  }
  return words;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words = written_words_of(name);
  for (std::string& word : words) {
    for (char& byte : word)
      byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  }
  return words;
}

bool is_flag_word(std::string_view word) {
  return is_among(word, flag_words);
}

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The last word says what a name is of, as in `diagnosis date` and `date code`.
NamedAs named_as(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return NamedAs::nothing;
  const std::string& last = words.back();
  if (is_among(last, key_words) || (words.size() > 1 && words[0] == "id")) return NamedAs::key;
  // `paid` and `to` measure nothing in `date_paid` and `ship_to_zip`, as they do in `paid_to_date`.
  std::vector<std::string> others = words;
  const bool names_date = last == "date" || words[0] == "date";
  if (names_date) std::erase(others, "paid");
  const auto starts_name = [&](std::string_view start) { return words[0].starts_with(start); };
  if (is_among(last, postcode_words) && std::ranges::any_of(addressing_words, starts_name))
    std::erase(others, "to");
  if (has_any(others, measure_words) || is_among(last, measure_ends) ||
      (words.size() > 1 && is_among(words[0], counting_words)))
    return NamedAs::measure;
  const bool is_event =
      words.size() > 1 && (last == "on" || last == "at") && words.end()[-2].ends_with("ed");
  const bool is_date_of =
      words.size() > 1 && words[0] == "date" &&
      (words[1] == "of" || last.ends_with("ed") || last == "time" || last == "paid");
  const bool is_day = words.size() == 1 && (last == "day" || last == "born");
  if (is_among(last, date_words) || is_day || is_event || is_date_of) return NamedAs::date;
  const auto is_preposition = [](auto& word) { return is_among(word, prepositions); };
  if (std::any_of(words.begin() + 1, words.end(), is_preposition)) return NamedAs::nothing;
  const bool is_icd =
      std::ranges::any_of(words, [](auto& word) { return word.starts_with("icd"); });
  if (is_icd || is_among(last, code_words) || is_among(last, postcode_words)) return NamedAs::code;
  if (is_among(last, numbering_words)) return NamedAs::numbering;
  const bool is_index = words.size() == 1 && is_among(last, record_words);
  return is_index || is_among(last, serial_words) ? NamedAs::serial : NamedAs::nothing;
}

NamedFor named_for(std::string_view name) {
  const NameWords words = words_of(name);
  if (words.empty()) return NamedFor::nobody;
  const std::string joined = run_together(words);
  if (joined == "id" || joined == "medicalrecordnumber" || is_among(words.back(), personal_keys) ||
      is_key_of(words, people))
    return NamedFor::person_key;
  if (is_key_of(words, households)) return NamedFor::household_key;
  if (is_among(joined, people)) return NamedFor::person;
  const auto detail =
      std::ranges::find_if(words, [](auto& word) { return !is_among(word, people); });
  return is_among(run_together({detail, words.end()}), personal_details) ? NamedFor::personal_detail
                                                                         : NamedFor::nobody;
}

NamedWeight named_weight(std::string_view name) {
  const NameWords words = words_of(name);
  if (words.empty()) return NamedWeight::none;
  if (is_among(folded(name), row_counts)) return NamedWeight::count;
  const auto is_weight = [](std::string_view word) {
    return word.ends_with("weight") || word == "weights" || word.starts_with("wt") ||
           word.ends_with("wt") || word.ends_with("wgt");
  };
  if (std::ranges::none_of(words, is_weight)) return NamedWeight::none;
  if (has_any(words, survey_words) || words[0] == "pweight") return NamedWeight::sampling;
  return words.size() == 1 || words[0].starts_with("wt") ? NamedWeight::either : NamedWeight::none;
}

bool is_named_as_outcome(std::string_view name) {
  return has_any(words_of(name), outcome_words);
}

bool is_named_as_birth(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](std::string_view word) {
    return word == "dob" || word == "born" || word.starts_with("birth") ||
           word.starts_with("geburt") || word == "naissance" || word == "nacimiento";
  });
}

bool is_named_as_diagnosis(std::string_view name) {
  const NameWords words = words_of(name);
  const auto has = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return std::ranges::any_of(starts, [&](auto start) { return word.starts_with(start); });
    });
  };
  const NamedAs named = named_as(name);
  return named != NamedAs::measure && named != NamedAs::date && named != NamedAs::key &&
         has({"icd", "dx", "diag", "comorbid"}) && !has({"proc", "pcs", "drg", "group"});
}

bool is_named_as_postcode(std::string_view name) {
  return has_any(words_of(name), postcode_words);
}

bool is_item_heading(std::string_view name) {
  constexpr std::string_view item_words[] = {"item", "items", "product", "products", "column"};
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_among(words[0], item_words) &&
         (words.size() == 1 || words[1] == "id" || words[1] == "name");
}

bool is_named_for_baskets(std::string_view name) {
  constexpr std::string_view basket_words[] = {"id",      "tid",     "index",       "unnamed",
                                               "order",   "basket",  "transaction", "invoice",
                                               "receipt", "session", "customer",    "member"};
  const std::vector<std::string> words = words_of(name);
  return spells(name, "item(s)") || (!words.empty() && !is_item_heading(name) &&
                                     (is_among(words[0], basket_words) || words.back() == "id"));
}

bool is_named_as_quantity(std::string_view name) {
  constexpr std::string_view first_words[] = {"qty",    "quantity",  "units",
                                              "bought", "purchased", "present"};
  const std::vector<std::string> words = words_of(name);
  return spells(name, "count") || (!words.empty() && words.size() <= 2 &&
                                   is_among(words[0], first_words) && words.back() != "returned");
}

}  // namespace roughcut
