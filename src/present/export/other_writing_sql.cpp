#include "roughcut/present/export/other_writing_sql.hpp"

#include <fmt/format.h>

#include "roughcut/present/export/text_sql.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {

std::vector<std::string> other_writing_queries(const PlanSql& rows) {
  const Plan& plan = rows.plan();
  const SqlWords& sql = rows.sql();
  const std::vector<std::vector<ValuePattern>> patterns = plan.patterns_by_column();
  std::vector<std::string> queries;
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    const ColumnPlan& column = plan.columns[place];
    const auto any = [](const std::string& test) { return "MAX(" + sql_one_if(test) + ") = 1"; };
    const auto add = [&](const std::string& test, std::string_view fault) {
      queries.push_back(fmt::format(
          "SELECT {} AS problem FROM (SELECT {} AS found\n    FROM roughcut_keys WHERE place = {}) "
          "AS p WHERE found = 1",
          sql.text(fmt::format("column {} has {}", in_quotes(column.name), fault)),
          sql_one_if(test), place));
    };
    const std::string has_percent = any(sql_contains(sql, "tight", {"[%]"}));
    if (column.minds_scale() && column.scale == ColumnPlan::Scale::shares)
      add(has_percent, "percentages, and the plan was made for shares");
    if (column.minds_scale() && column.scale == ColumnPlan::Scale::percent) {
      add(fmt::format("NOT {} AND MAX(ABS(amount)) <= 1 AND {}", has_percent,
                      any("amount <> 0 AND ABS(amount) < 1")),
          "shares, and the plan was made for percentages");
    }
    if (column.digits > 0 && (!column.prefixes.empty() || !patterns[place].empty())) {
      add(any(fmt::format("LENGTH(tight) BETWEEN 1 AND {} AND NOT {}", column.digits - 1,
                          sql_contains(sql, "tight", {"[^0-9]"}))),
          "a code that may have lost its leading zeros");
    }
  }
  return queries;
}

}  // namespace roughcut
