#include "roughcut/present/export/repeats_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "roughcut/privacy/mistakes/planned_mistakes.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_columns_compared = 64;

// As `why_frequent_person`, without its look at the other columns.
constexpr const char* one_frequent_key =
    "(COUNT(*) >= 10 AND MAX(n) >= 3 AND 5 * COUNT(CASE WHEN n = 1 THEN 1 END) >= 4 * COUNT(*))";

// As `why_named_person`, on `n` rows for each value.
std::string repeats_by_name(const std::string& name) {
  switch (named_for(name)) {
    case NamedFor::person_key:
    case NamedFor::household_key:
      return "COUNT(*) >= 2 AND MAX(n) > 1";
    case NamedFor::person:
      return "COUNT(*) >= 9 AND MAX(n) > 1";
    case NamedFor::personal_detail:
      return "COUNT(*) >= 9 AND SUM(n) >= 5 * COUNT(*)";
    case NamedFor::nobody:
      break;
  }
  return "1 = 0";
}

// As `why_fixing_person`: its rows agree on two columns far more often than chance would have it.
std::string repeats_query(const PlanSql& rows, const std::string& name, bool by_values) {
  const Plan& plan = rows.plan();
  const bool may_be_key = by_values && named_as(name) != NamedAs::measure;
  std::string counts;
  std::vector<std::string> fixed{"0"};
  for (const ColumnPlan& other : plan.columns) {
    if (!by_values || other.name == name || fixed.size() > most_columns_compared) continue;
    const std::string cell = fmt::format("COALESCE({}, '')", rows.text_cell(other.name));
    counts += fmt::format(", COUNT(DISTINCT {}) AS values_{}", cell, fixed.size());
    fixed.push_back(fmt::format(
        "CASE WHEN 10 * SUM(values_{} - 1) + 5 <= SUM(n - 1) * (SELECT 1 - SUM(1.0 * m * m) / "
        "SUM(m) / SUM(m)\n        FROM (SELECT COUNT(*) AS m FROM {} AS s GROUP BY {}) AS v) THEN "
        "1 ELSE 0 END",
        fixed.size(), rows.table(), cell));
  }
  const std::string weight =
      plan.weight.empty() ? "1"
                          : rows.sql().cell("s." + rows.sql().name(plan.weight), Kind::number, {});
  return fmt::format(
      "SELECT {0} AS problem FROM (SELECT ({1})\n      OR (COUNT(*) >= 19 AND {2} >= 2) AS found\n"
      "    FROM (SELECT SUM({3}) AS n{4} FROM {5} AS s WHERE {6} <> '*' GROUP BY {6}) AS r) AS p "
      "WHERE found",
      rows.sql().text(fmt::format("a person's identifier repeats in column {}", in_quotes(name))),
      repeats_by_name(name) + (may_be_key ? std::string(" OR ") + one_frequent_key : ""),
      sql_chain(fixed, "\n      + "), weight, counts, rows.table(), rows.text_cell(name));
}

}  // namespace

std::vector<std::string> repeated_person_queries(const PlanSql& rows) {
  const Plan& plan = rows.plan();
  std::vector<std::string> queries;
  if (!plan.policy.person.empty()) return queries;
  for (const ColumnPlan& column : plan.columns) {
    if (column.unique && column.kind != Kind::date && !names_nobody(plan, column.name))
      queries.push_back(repeats_query(rows, column.name, /*by_values=*/true));
  }
  for (const std::string& name : plan.ignored) {
    const NamedFor owner = named_for(name);
    const bool is_key = named_as(name) == NamedAs::key || named_as(name) == NamedAs::serial;
    if (owner == NamedFor::household_key || names_nobody(plan, name)) continue;
    if (owner != NamedFor::nobody || is_key) queries.push_back(repeats_query(rows, name, is_key));
  }
  return queries;
}

}  // namespace roughcut
