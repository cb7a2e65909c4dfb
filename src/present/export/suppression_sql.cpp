#include "roughcut/present/export/suppression_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "roughcut/present/export/text_sql.hpp"
#include "roughcut/privacy/suppression/suppressed_groups.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

std::string draw_sql(const PlanSql& rows) {
  const Plan& plan = rows.plan();
  std::vector<std::string> parts;
  for (std::size_t index = 0, known = 0; index < plan.columns.size(); ++index) {
    const ColumnPlan& column = plan.columns[index];
    if (column.role != ColumnPlan::Role::known) continue;
    std::string cases;
    for (const std::string& label : column.labels()) {
      cases += fmt::format(" WHEN {} THEN {}", rows.sql().text(label),
                           draw_of(plan.suppression->salt, known, label) % draws);
    }
    ++known;
    if (column.hides_all()) continue;
    parts.push_back(
        fmt::format("CAST(CASE COALESCE(out_{}, ''){} END AS BIGINT)", index + 1, cases));
  }
  return fmt::format("({}) % {}", sql_chain(std::move(parts), "\n      + "), draws);
}

// A group's place in the order of suppression: -1 if it is too small, and 0 if it must go
// otherwise.
void add_places(std::vector<std::string>& steps, const PlanSql& rows, const MarksSql& marks) {
  const std::string keys = fmt::to_string(fmt::join(marks.keys(), ", "));
  std::vector<std::string> nearness;
  nearness.reserve(nearness_steps.size());
  for (const Fraction step : nearness_steps) {
    nearness.push_back(
        sql_one_if(marks.past_bound("family", fmt::format("having_it * {}", step.denominator),
                                    fmt::format("covered * {}", step.numerator))));
  }
  std::vector<std::string> hidden;
  for (const std::string& key : marks.keys())
    hidden.push_back(key + " = " + rows.sql().text(root_label));
  steps.push_back(fmt::format(
      "roughcut_standings AS (\n  SELECT grp, {0},\n    {1} AS draw,\n"
      "    CASE WHEN {2} THEN 1 ELSE 0 END AS hidden,\n"
      "    MAX(CASE WHEN unit = 'rows' AND family = 0 THEN having_it END) AS n,\n"
      "    MAX(CASE WHEN family = 0 AND having_it < {3} THEN 2 WHEN label IS NOT NULL AND {4} THEN "
      "1 ELSE 0 END) AS fault,\n"
      "    MAX(CASE WHEN unit = 'rows' AND label IS NOT NULL THEN {5} ELSE 0 END) AS nearness\n"
      "  FROM ({6}) AS t\n  GROUP BY grp, {0}\n)",
      keys, draw_sql(rows), sql_chain(hidden, " AND "), rows.plan().policy.k,
      marks.past_bound("family", "having_it", "covered"), fmt::join(nearness, "\n      + "),
      marks.tallies("roughcut_groups", "grp, " + keys + ", ")));
  steps.emplace_back(
      "roughcut_places AS (\n  SELECT s.*, CASE WHEN fault = 2 THEN -1 WHEN fault + hidden > 0 "
      "THEN 0 ELSE\n"
      "    ROW_NUMBER() OVER (ORDER BY CASE WHEN n > largest THEN n ELSE largest END, nearness, "
      "draw) END AS place\n"
      "  FROM (SELECT s.*, MAX(CASE WHEN fault > 0 AND hidden = 0 THEN n ELSE 0 END) OVER () AS "
      "largest\n"
      "    FROM roughcut_standings AS s) AS s\n)");
}

// The counts of all groups up to each place: side 0 with those that are too small, side 1 without.
void add_running_counts(std::vector<std::string>& steps, bool has_people) {
  steps.emplace_back(
      "roughcut_joining AS (\n  SELECT side, CASE WHEN place < 0 THEN 0 ELSE place END AS place, "
      "g.*\n"
      "  FROM roughcut_groups AS g JOIN roughcut_places AS p ON p.grp = g.grp\n"
      "  CROSS JOIN (SELECT 0 AS side UNION ALL SELECT 1) AS sides WHERE place >= side - 1\n)");
  std::string amounts =
      "SELECT side, 'rows' AS unit, place, family, label, weight AS amount\n"
      "    FROM roughcut_joining AS j JOIN roughcut_marks AS m ON m.outcome = j.outcome\n"
      "    UNION ALL SELECT side, unit, place, family, label, 0\n"
      "    FROM (SELECT DISTINCT side, place FROM roughcut_joining) AS p\n"
      "    CROSS JOIN (SELECT DISTINCT family, label FROM roughcut_marks) AS m\n"
      "    CROSS JOIN (SELECT 'rows' AS unit";
  amounts += !has_people ? ") AS u"
                         : " UNION ALL SELECT 'people') AS u\n"
                           "    UNION ALL SELECT side, 'people', place, family, label, 1\n"
                           "    FROM (SELECT side, person, MIN(place) AS place FROM "
                           "roughcut_joining GROUP BY side, person) AS j\n"
                           "    JOIN roughcut_person_marks AS m ON m.person = j.person";
  steps.push_back(fmt::format(
      "roughcut_running AS (\n  SELECT r.*, MAX(CASE WHEN label IS NULL THEN having_it END)\n"
      "    OVER (PARTITION BY side, unit, place, family) AS covered\n"
      "  FROM (SELECT side, unit, place, family, label,\n"
      "    SUM(SUM(amount)) OVER (PARTITION BY side, unit, family, label ORDER BY place) AS "
      "having_it\n"
      "    FROM ({}) AS a\n    GROUP BY side, unit, place, family, label) AS r\n)",
      amounts));
}

}  // namespace

std::vector<std::string> suppression_steps(const PlanSql& rows, const MarksSql& marks) {
  const Policy& policy = rows.plan().policy;
  std::vector<std::string> steps;
  add_places(steps, rows, marks);
  add_running_counts(steps, !policy.person.empty());
  steps.push_back(fmt::format(
      "roughcut_suppressed AS (\n  SELECT p.* FROM roughcut_places AS p CROSS JOIN (\n"
      "    SELECT CASE WHEN MIN(place) > 0 THEN 0\n"
      "      ELSE COALESCE(MIN(CASE WHEN fails = 0 THEN place END), MAX(place)) END AS last_place\n"
      "    FROM (SELECT place, MAX(CASE WHEN (family = 0 AND having_it BETWEEN 1 AND {} - 1)\n"
      "      OR (label IS NOT NULL AND {}) THEN 1 ELSE 0 END) AS fails\n"
      "      FROM roughcut_running GROUP BY place) AS f) AS l\n  WHERE place <= last_place\n)",
      policy.k, marks.past_bound("family", "having_it", "covered")));
  return steps;
}

}  // namespace roughcut
