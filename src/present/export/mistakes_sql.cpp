#include "roughcut/present/export/mistakes_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "roughcut/present/export/distinct_cells_sql.hpp"
#include "roughcut/present/export/other_writing_sql.hpp"
#include "roughcut/present/export/repeats_sql.hpp"
#include "roughcut/present/export/term_patterns.hpp"
#include "roughcut/present/export/text_sql.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/privacy/mistakes/planned_mistakes.hpp"
#include "roughcut/privacy/mistakes/same_kind.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

using Texts = std::vector<std::string>;

std::string cells_where(const std::string& test) {
  return fmt::format("SUM(CASE WHEN {} THEN n ELSE 0 END)", test);
}

class MistakesSql {
 public:
  explicit MistakesSql(const PlanSql& rows)
      : rows_(rows),
        plan_(rows.plan()),
        sql_(rows.sql()),
        secrets_(planned_secrets(plan_)),
        steps_(distinct_cell_steps(rows, secrets_)) {}

  Texts steps() && {
    for (std::size_t number = 0; number < secrets_.size(); ++number) {
      const PlannedSecret& secret = secrets_[number];
      add_mentions(secret, number + 1);
      add_strays(secret, number + 1);
      const std::size_t own = secret.places[0].column;
      if (secret.whole_column) add_twins(own, plan_.columns[own].name, "a value");
    }
    if (!plan_.policy.person.empty()) add_twins(person_place(), plan_.policy.person, "a person");
    std::ranges::move(repeated_person_queries(rows_), std::back_inserter(problems_));
    std::ranges::move(other_writing_queries(rows_), std::back_inserter(problems_));
    if (problems_.empty())
      problems_.emplace_back("SELECT '' AS problem FROM roughcut_keys WHERE 1 = 0");
    add("mistakes", sql_union(std::move(problems_)));
    return std::move(steps_);
  }

 private:
  void add(std::string_view name, const std::string& query) {
    steps_.push_back(sql_step(name, query));
  }

  [[nodiscard]] std::size_t person_place() const { return plan_.columns.size(); }

  template <typename Words>
  [[nodiscard]] std::string is_one_of(const std::string& text, const Words& words) const {
    Texts literals;
    for (const auto& word : words) literals.push_back(sql_.text(without_accents(word)));
    return literals.empty() ? "1 = 0" : sql_.is_among(text, literals);
  }

  [[nodiscard]] std::string has(const std::string& text, const Texts& patterns) const {
    return sql_contains(sql_, text, patterns);
  }

  [[nodiscard]] bool is_named_as(std::size_t place, NamedAs named) const {
    return named_as(plan_.columns[place].name) == named;
  }

  /// What each cell has of the secret's terms.
  void add_mentions(const PlannedSecret& secret, std::size_t number) {
    if (secret.whole_column) return add_shared_values(secret.places[0].column, number);
    SecretTerms terms;
    std::set<std::string> spellings;
    Texts amounts;
    for (const auto& [place, values, ranges] : secret.places) {
      for (const ValuePattern& range : ranges) terms.add_pattern(range);
      for (const std::string& value : values) {
        terms.add_value(value, !is_named_as(place, NamedAs::measure));
        terms.add_subject(plan_.columns[place].name, value);
        spellings.insert(loose_key(value));
        for (const std::string_view answer : same_answers(loose_key(value)))
          spellings.emplace(answer);
        if (const auto amount = parse_number(value)) amounts.push_back(sql_.number(*amount));
      }
    }
    const TermPatterns patterns(terms);
    Texts wholes;
    Texts distinct_wholes;
    Texts listed{"1 = 0"};
    for (const auto& [key, term] : terms.wholes()) {
      if (term.telling == Telling::distinct) {
        distinct_wholes.push_back(key);
        if (terms.codes().contains(key)) continue;
      }
      if (term.telling != Telling::answer) wholes.push_back(key);
      const std::string items = "';' || REPLACE(REPLACE(tight, ',', ';'), '|', ';') || ';'";
      listed.push_back(fmt::format("REPLACE({0}, {1}, '') <> {0}", items,
                                   sql_.text(';' + without_accents(key) + ';')));
    }
    const std::string numbers = has("said", patterns.numbers);
    const std::string narrower = has("said", patterns.narrower_codes);
    const std::string in_no_sentence = fmt::format(
        " AND ({} OR NOT {})", has("SUBSTR(tight, 1, 2)", {"[0-9]"}), has("low", {"[a-z][a-z]"}));
    const std::string in_list = sql_chain(listed, " OR ");
    add_flags(
        number,
        {.spelling = fmt::format("{} OR {} OR {} OR {}", is_one_of("form", spellings),
                                 amounts.empty() ? "1 = 0" : sql_.is_among("amount", amounts),
                                 has("said", patterns.answers), in_list),
         .distinct = fmt::format(
             "{} OR {} OR {}\n      OR (amount IS NULL AND ({} OR ({} AND ({} OR {}))))",
             is_one_of("form", distinct_wholes), has("said", patterns.distinct),
             has("cased", patterns.by_case), has("said", patterns.dotted_codes),
             has("said", {"icd", "code", "dx", "diag"}), numbers, narrower),
         .word = fmt::format("{} OR {}{}", has("said", patterns.common_words),
                             is_one_of("form", wholes), wholes.empty() ? "" : " OR " + in_list),
         .number = numbers + in_no_sentence,
         .narrower = narrower + in_no_sentence});
  }

  /// The plan has no list of a whole column's values, so the terms are the column's own cells.
  void add_shared_values(std::size_t own, std::size_t number) {
    add(fmt::format("terms_{}", number),
        fmt::format("SELECT DISTINCT form AS term, low AS phrase,\n    {} AS is_distinct\n"
                    "  FROM roughcut_keys WHERE place = {} AND LENGTH(form) > 1 AND NOT {}",
                    sql_one_if(fmt::format(
                        "LENGTH(tight) > 2 AND {} AND NOT {}",
                        fmt::format("({} OR {})", has("SUBSTR(form, 1, 1)", {"[^0-9<>=(-]"}),
                                    has("SUBSTR(low, 1, 3)", {"0[0-9][0-9]"})),
                        is_one_of("form", common_words()))),
                    own, is_one_of("form", answer_words())));
    const std::string inside = fmt::format(
        "CASE WHEN {} THEN REPLACE(t.low, o.phrase, '') <> t.low ELSE {} END",
        has("o.phrase", {"[^a-z0-9 ]"}),
        sql_contains_expression(sql_, "t.said",
                                "'[^a-z0-9]' || o.phrase || CASE WHEN " +
                                    has("o.phrase", {"[0-9]"}) + " THEN '' ELSE '[^a-z]' END"));
    add(fmt::format("found_{}", number),
        fmt::format("SELECT t.place, t.cell, MAX(o.is_distinct) AS is_distinct,\n"
                    "    MAX({}) AS in_part\n"
                    "  FROM roughcut_keys AS t JOIN roughcut_terms_{} AS o\n"
                    "    ON t.form = o.term OR (t.amount IS NULL AND o.is_distinct = 1 AND {})\n"
                    "  WHERE t.echo = 0 OR t.cell = UPPER(t.cell) GROUP BY t.place, t.cell",
                    sql_one_if("t.form <> o.term"), number, inside));
    add_flags(
        number,
        {.spelling = "f.in_part = 1 AND " + has("tight", {"[;|]"}),
         .distinct = "f.is_distinct = 1",
         .word = "f.is_distinct = 0 AND amount IS NULL",
         .number = "f.is_distinct = 0 AND amount IS NOT NULL",
         .narrower = "1 = 0"},
        fmt::format(" LEFT JOIN roughcut_found_{} AS f ON f.place = t.place AND f.cell = t.cell",
                    number));
  }

  struct Flags {
    std::string spelling;  ///< It counts only in the secret's own columns.
    std::string distinct;
    std::string word;
    std::string number;
    std::string narrower;
  };

  void add_flags(std::size_t number, const Flags& flags, const std::string& join = {}) {
    add(fmt::format("mentions_{}", number),
        fmt::format(
            "SELECT t.place, n, counted, echo, form, letter, amount, tight,\n    {} AS spelling,\n"
            "    {} AS is_distinct,\n    {} AS word,\n    {} AS numeral,\n    {} AS narrower\n"
            "  FROM roughcut_keys AS t{}{}",
            sql_one_if(flags.spelling), sql_one_if(flags.distinct), sql_one_if(flags.word),
            sql_one_if(flags.number), sql_one_if(flags.narrower), join, sql_.fence()));
  }

  /// For each column, its mentions and the evidence of same_kind.hpp.
  void add_columns(const PlannedSecret& secret, std::size_t number) {
    std::vector<std::size_t> own;
    own.reserve(secret.places.size());
    for (const PlannedSecret::Place& place : secret.places) own.push_back(place.column);
    add(fmt::format("shares_{}", number),
        fmt::format("SELECT form AS term, 1.0 * SUM(n) / SUM(SUM(n)) OVER () AS share\n"
                    "  FROM roughcut_keys WHERE place IN ({}) AND form <> '0' GROUP BY form",
                    fmt::join(own, ", ")));
    const std::string is_rest =
        secret.whole_column ? "amount > 0" : "amount > 0 AND counted + numeral + narrower = 0";
    const auto any = [](std::string_view flag) {
      return fmt::format("MAX({0} * (1 - counted)) AS {0}", flag);
    };
    add(fmt::format("columns_{}", number),
        fmt::format(
            "SELECT place, {}, {}, {}, {}, {},\n    MAX(spelling) AS listed,\n"
            "    SUM(n * numeral * echo) AS copies, MAX(numeral * (1 - echo)) AS differs,\n"
            "    {} AS serial,\n    {} AS same_words,\n    {} AS same_numbers,\n    {} AS small,\n "
            "   {} AS coded,\n    {} AS lists\n"
            "  FROM (SELECT m.*, share, {} AS digits, SUM(n) OVER (PARTITION BY place) AS cells\n"
            "    FROM roughcut_mentions_{} AS m LEFT JOIN roughcut_shares_{} ON term = form\n"
            "    WHERE form <> '0' OR spelling = 1) AS m\n  GROUP BY place",
            any("spelling"), any("is_distinct"), any("word"), any("numeral"), any("narrower"),
            sql_one_if(
                "COUNT(*) >= 10 AND COUNT(digits) = COUNT(*) AND MIN(letter) = MAX(letter) AND "
                "MAX(" +
                sql_one_if("tight LIKE '%.%'") +
                ") = 0\n      AND (MAX(digits) - MIN(digits) < 1.25 * COUNT(*) OR (MIN(letter) "
                "<> '' AND MAX(n) = 1))"),
            sql_one_if(fmt::format("{} >= {} * {}",
                                   cells_where("(share IS NOT NULL OR word = 1) AND NOT " +
                                               is_one_of("form", answer_words())),
                                   least_shared_cells,
                                   cells_where("NOT " + is_one_of("form", answer_words())))),
            sql_one_if(
                fmt::format("SUM(CASE WHEN share < 1.0 * n / cells THEN share WHEN share > 0 "
                            "THEN 1.0 * n / cells ELSE 0 END) >= {}",
                            least_shared_cells / 2)),
            sql_one_if(fmt::format("{} > 0.9 * {}", cells_where(is_rest + " AND amount < 100"),
                                   cells_where("(" + is_rest + ") OR letter <> ''"))),
            sql_one_if(fmt::format(
                "{0} = 0 OR {1} > 0 OR ({2} >= 0.5 * {0} AND {0} >= 3 * COUNT(CASE WHEN {3} THEN 1 "
                "END)\n"
                "      AND MAX(amount) - MIN(amount) >= 10 * (COUNT(CASE WHEN {3} THEN 1 END) - 1) "
                "AND {4} < 0.9 * {0})",
                cells_where(is_rest),
                cells_where("letter <> '' OR (tight LIKE '0__' AND tight NOT LIKE '0.%')"),
                cells_where(is_rest + " AND amount >= 100 AND amount < 1000"), is_rest,
                cells_where(is_rest + " AND (form LIKE '%0' OR form LIKE '%5')"))),
            fmt::format("MAX({})",
                        sql_one_if("amount IS NULL AND " + has("tight", {"[0-9][;|,/][a-z0-9]"}))),
            sql_.cell("SUBSTR(form, 1 + LENGTH(letter))", Kind::number, {}), number, number));
  }

  [[nodiscard]] std::string own_test(const PlannedSecret& secret, std::size_t place) const {
    if (secret.whole_column) return "c.listed = 1";
    const bool has_codes =
        is_named_as(place, NamedAs::code) || plan_.columns[place].kind == Kind::text;
    return fmt::format("c.spelling + c.is_distinct + c.word + c.numeral > 0 OR (c.narrower = 1{})",
                       has_codes ? "" : " AND c.coded = 1 AND c.small = 0");
  }

  [[nodiscard]] std::string other_test(const PlannedSecret& secret, std::size_t place) const {
    const ColumnPlan& column = plan_.columns[place];
    const auto any_name = [&](auto test) {
      return std::ranges::any_of(secret.places, [&](const PlannedSecret::Place& own) {
        return test(plan_.columns[own.column].name, column.name);
      });
    };
    const std::size_t first = secret.places[0].column;
    std::string numbers =
        fmt::format("o.small = 0 AND c.small = 0 AND (c.same_numbers = 1 OR (c.serial = 0 AND {}))",
                    is_named_as(place, NamedAs::code)   ? "1 = 1"
                    : is_named_as(first, NamedAs::code) ? "c.coded + c.lists > 0"
                                                        : "o.coded = 1 AND c.coded + c.lists > 0");
    if (is_named_as(place, NamedAs::measure) || is_named_as(first, NamedAs::measure))
      numbers = "1 = 0";
    if (column.kind == Kind::number)
      numbers = fmt::format("(({}) OR (c.copies >= 3 AND c.differs = 0))", numbers);
    if (any_name(have_like_names)) numbers = "1 = 1";
    return fmt::format(
        "(c.is_distinct = 1 AND c.serial = 0) OR (c.word = 1 AND {})\n      OR (c.numeral + "
        "c.narrower + c.is_distinct > 0 AND {})",
        any_name(share_a_word) ? "1 = 1"
        : secret.whole_column  ? "1 = 0"
                               : "c.same_words = 1",
        numbers);
  }

  void add_strays(const PlannedSecret& secret, std::size_t number) {
    add_columns(secret, number);
    std::string cases;
    for (std::size_t place = 0; place < plan_.columns.size(); ++place) {
      const std::string& name = plan_.columns[place].name;
      if (is_unrelated(plan_, name)) continue;
      const bool is_own =
          std::ranges::count(secret.places, place, &PlannedSecret::Place::column) > 0;
      cases += fmt::format(
          "\n    WHEN c.place = {} AND ({})\n      THEN {}", place,
          is_own ? own_test(secret, place) : other_test(secret, place),
          sql_.text(fmt::format("the target also occurs, in another form or place, in column {}",
                                in_quotes(name))));
    }
    if (cases.empty()) return;
    problems_.push_back(fmt::format(
        "SELECT problem FROM (SELECT CASE{0} END AS problem\n    FROM roughcut_columns_{1} AS c "
        "CROSS JOIN "
        "(SELECT COALESCE(MIN(small), 0) AS small, COALESCE(MAX(coded), 0) AS coded\n      FROM "
        "roughcut_columns_{1} WHERE place = {2}) AS o) AS p\n  WHERE problem IS NOT NULL",
        cases, number, secret.places[0].column));
  }

  /// Two cells that the check tells apart, and `apply` does not.
  void add_twins(std::size_t place, const std::string& name, std::string_view thing) {
    const bool is_number = place != person_place() && plan_.columns[place].kind != Kind::text;
    if (is_number) return;
    const bool by_form = !is_unrelated(plan_, name);
    const std::string key =
        by_form ? fmt::format("CASE WHEN {} THEN 'yes' WHEN {} THEN 'no' ELSE form END",
                              is_one_of("form", same_answers("yes")),
                              is_one_of("form", same_answers("no")))
                : "REPLACE(low, ' ', '')";
    problems_.push_back(fmt::format(
        "SELECT {} AS problem FROM (SELECT COUNT(DISTINCT LOWER(REPLACE(cell, ' ', ''))) AS "
        "written,\n"
        "    COUNT(DISTINCT {}) AS meant\n    FROM roughcut_keys WHERE place = {}) AS p WHERE "
        "written > meant",
        sql_.text(fmt::format("{} is spelled in two ways in column {}", thing, in_quotes(name))),
        place == person_place() && by_form ? "form" : key, place));
  }

  const PlanSql& rows_;
  const Plan& plan_;
  const SqlWords& sql_;
  std::vector<PlannedSecret> secrets_;
  Texts steps_;
  Texts problems_;
};

}  // namespace

std::vector<std::string> mistake_steps(const PlanSql& rows) {
  return MistakesSql(rows).steps();
}

}  // namespace roughcut
