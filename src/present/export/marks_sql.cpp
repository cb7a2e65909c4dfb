#include "roughcut/present/export/marks_sql.hpp"
#include "roughcut/present/export/text_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace roughcut {
namespace {

// Each secret has three families: its values, the blank among them, and its similar values.
constexpr std::size_t families_of_a_secret = 3;

std::string numbered_by(const std::vector<std::string>& columns) {
  if (columns.empty()) return "1";
  return fmt::format("DENSE_RANK() OVER (ORDER BY {})", fmt::join(columns, ", "));
}

}  // namespace

MarksSql::MarksSql(const PlanSql& rows) : plan_(rows.plan()), sql_(rows.sql()) {
  for (std::size_t index = 0; index < plan_.columns.size(); ++index) {
    if (plan_.columns[index].role != ColumnPlan::Role::known || plan_.columns[index].hides_all()) {
      continue;
    }
    known_.push_back(index);
    keys_.push_back(fmt::format("out_{}", index + 1));
  }
  add_groups();
  add_marks();
  if (plan_.policy.person.empty()) return;
  add("person_marks",
      "SELECT DISTINCT person, family, label\n"
      "  FROM roughcut_groups AS g JOIN roughcut_marks AS m ON m.outcome = g.outcome");
}

void MarksSql::add(std::string_view name, const std::string& query) {
  steps_.push_back(sql_step(name, query));
}

void MarksSql::add_groups() {
  std::vector<std::string> outcome;
  std::vector<std::string> secretive{"1 = 0"};
  for (std::size_t secret = 0; secret < plan_.secrets.size(); ++secret) {
    secretive.push_back(fmt::format("secret_{} IS NOT NULL", secret + 1));
    std::vector<std::string_view> names{"secret", "recorded", "other"};
    if (!plan_.secrets[secret].similar.empty()) names.emplace_back("value");
    for (const std::string_view name : names)
      outcome.push_back(fmt::format("{}_{}", name, secret + 1));
  }
  std::vector<std::string> all = keys_;
  all.emplace_back(plan_.policy.person.empty() ? "nobody" : "person");
  all.insert(all.end(), outcome.begin(), outcome.end());
  add("groups",
      fmt::format(
          "SELECT {0},\n    {1} AS grp,\n    {2} AS outcome,\n"
          "    CASE WHEN {3} THEN 1 ELSE 0 END AS secretive, CAST(SUM(weight) AS BIGINT) AS "
          "weight\n"
          "  FROM (SELECT r.*, 0 AS nobody FROM roughcut_rows AS r WHERE weight > 0) AS r\n"
          "  GROUP BY {0}",
          fmt::join(all, ", "), numbered_by(keys_), numbered_by(outcome),
          sql_chain(secretive, " OR ")));
  outcome.emplace_back("outcome");
  std::string blanks;
  for (std::size_t number = 1; number <= plan_.secrets.size(); ++number) {
    const std::string value = fmt::format("CASE WHEN recorded_{0} = 1 THEN secret_{0} END", number);
    blanks += fmt::format(",\n    CASE WHEN {} THEN 0 ELSE 1 END AS blank_is_no_{}",
                          plan_.secrets[number - 1].each_value
                              ? fmt::format("MIN({0}) OVER () <> MAX({0}) OVER ()", value)
                              : fmt::format("MAX(other_{}) OVER () = 1", number),
                          number);
  }
  add("outcomes",
      fmt::format("SELECT {0}, SUM(weight) AS weight{1}\n  FROM roughcut_groups GROUP BY {0}",
                  fmt::join(outcome, ", "), blanks));
}

// Spark copies a step for each mention of it, and of any step that mentions it. So the outcomes are
// read once, and not once for each kind of mark.
void MarksSql::add_marks() {
  std::vector<std::string> kinds;
  std::vector<std::string> tests;
  std::string labels;
  std::string similar;
  const auto add_kind = [&](std::size_t family, std::string_view label, std::string_view test) {
    labels += fmt::format(" WHEN {} THEN {}", kinds.size(), label);
    tests.push_back(fmt::format("(kind = {} AND {})", kinds.size(), test));
    kinds.push_back(fmt::format("({}, {})", kinds.size(), family));
  };
  const std::string nobody = sql_.as_text("NULL");
  add_kind(0, nobody, "1 = 1");
  for (std::size_t secret = 0; secret < plan_.secrets.size(); ++secret) {
    const SecretPlan& plan = plan_.secrets[secret];
    const std::size_t family = secret * families_of_a_secret + 1;
    const std::string label = fmt::format("secret_{}", secret + 1);
    const std::string recorded = fmt::format("recorded_{}", secret + 1);
    const bool blank_is_secret = std::ranges::any_of(plan.parts, [](const SecretPlan::Part& part) {
      return std::ranges::count(part.values, "") > 0;
    });
    const std::string judged =
        plan_.policy.blank_target == BlankTarget::unknown && !blank_is_secret
            ? fmt::format("({} = 1 OR blank_is_no_{} = 1)", recorded, secret + 1)
            : "1 = 1";
    add_kind(family, label, plan.each_value ? recorded + " = 1" : label + " IS NOT NULL");
    add_kind(family, nobody, judged);
    if (!plan.each_value) continue;
    add_kind(family + 1, label, recorded + " = 0");
    add_kind(family + 1, nobody, "1 = 1");
    if (plan.similar.empty()) continue;
    add_kind(family + 2, nobody, judged);
    similar += fmt::format("\n  UNION ALL SELECT outcome, {}, label {}", family + 2,
                           similar_marks(secret, judged));
  }
  steps_.push_back(
      fmt::format("roughcut_kinds (kind, family) AS (VALUES {})", fmt::join(kinds, ", ")));
  add("marks", fmt::format("SELECT outcome, family, CASE kind{} END AS label\n"
                           "  FROM roughcut_outcomes CROSS JOIN roughcut_kinds\n  WHERE {}{}",
                           labels, sql_chain(std::move(tests), "\n    OR "), similar));
}

// Where to find each outcome's nodes, of those that are rare enough to be bounded.
std::string MarksSql::similar_marks(std::size_t secret, const std::string& judged) {
  const SecretPlan& plan = plan_.secrets[secret];
  const Kind kind = plan_.columns[plan_.place_of(plan.parts[0])].kind;
  const std::size_t number = secret + 1;
  std::vector<std::string> values;
  std::vector<std::string> ranges;
  for (const SecretPlan::Similar& node : plan.similar) {
    const std::string label = sql_.text(node.label);
    for (const std::string& value : node.values) {
      if (!value.empty()) values.push_back(fmt::format("({}, {})", label, sql_.value(kind, value)));
    }
    if (node.range) {
      ranges.push_back(fmt::format("({}, {}, {})", label, sql_.bound(kind, node.range->first),
                                   sql_.bound(kind, node.range->second)));
    }
  }
  std::vector<std::string> members{
      fmt::format("SELECT outcome, {} AS label, weight FROM roughcut_outcomes WHERE 1 = 0",
                  sql_.as_text("NULL"))};
  const auto join = [&](std::string_view name, std::string_view columns,
                        const std::vector<std::string>& lines, const std::string& test) {
    if (lines.empty()) return;
    steps_.push_back(fmt::format("roughcut_similar_{}_{} (label, {}) AS (VALUES\n  {}\n)", name,
                                 number, columns, fmt::join(lines, ",\n  ")));
    members.push_back(fmt::format(
        "SELECT outcome, label, weight FROM roughcut_outcomes JOIN roughcut_similar_{}_{} ON {}",
        name, number, test));
  };
  join("values", "listed", values,
       kind == Kind::text ? fmt::format("secret_{} = {}", number, sql_loosely("listed"))
                          : fmt::format("value_{} = listed", number));
  join("ranges", "low, high", ranges, fmt::format("value_{0} >= low AND value_{0} < high", number));
  add(fmt::format("similar_{}", number),
      fmt::format("SELECT outcome, label, SUM(weight) OVER (PARTITION BY label) AS under_it\n"
                  "  FROM ({}) AS s\n  WHERE outcome IN (SELECT outcome FROM roughcut_outcomes "
                  "WHERE recorded_{} = 1)",
                  fmt::join(members, "\n  UNION "), number));
  return fmt::format(
      "FROM roughcut_similar_{0}\n"
      "    WHERE 2 * under_it * {1} <= {2} * (SELECT SUM(weight) FROM roughcut_outcomes)\n"
      "    AND under_it * {1} <= {2} * (SELECT SUM(weight) FROM roughcut_outcomes WHERE {3})",
      number, plan.max_confidence.denominator, plan.max_confidence.numerator, judged);
}

// A person has the marks of all their rows, in the set or not.
std::string MarksSql::tallies(std::string_view sets, std::string_view keys) const {
  std::string counts = fmt::format(
      "SELECT {0}'rows' AS unit, family, label, SUM(weight) AS having_it\n"
      "  FROM {1} AS s JOIN roughcut_marks AS m ON m.outcome = s.outcome\n"
      "  GROUP BY {0}family, label",
      keys, sets);
  if (!plan_.policy.person.empty()) {
    counts += fmt::format(
        "\n  UNION ALL\n  SELECT {0}'people', family, label, COUNT(*)\n"
        "  FROM (SELECT DISTINCT {0}person FROM {1}) AS s\n"
        "  JOIN roughcut_person_marks AS m ON m.person = s.person\n  GROUP BY {0}family, label",
        keys, sets);
  }
  return fmt::format(
      "SELECT c.*, MAX(CASE WHEN label IS NULL THEN having_it END)\n"
      "    OVER (PARTITION BY {}unit, family) AS covered\n  FROM ({}) AS c",
      keys, counts);
}

std::string MarksSql::past_bound(std::string_view family, std::string_view count,
                                 std::string_view covered) const {
  std::vector<std::string> tests;
  for (const SecretPlan& secret : plan_.secrets) {
    const std::size_t first = tests.size() * families_of_a_secret + 1;
    tests.push_back(fmt::format("({} BETWEEN {} AND {} AND {} * {} > {} * {})", family, first,
                                first + families_of_a_secret - 1, count,
                                secret.max_confidence.denominator, secret.max_confidence.numerator,
                                covered));
  }
  return tests.empty() ? "1 = 0" : '(' + sql_chain(std::move(tests), " OR ") + ')';
}

}  // namespace roughcut
