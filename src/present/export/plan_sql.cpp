#include "roughcut/present/export/plan_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "roughcut/present/export/pattern_sql.hpp"
#include "roughcut/present/export/spelling.hpp"
#include "roughcut/present/export/text_sql.hpp"
#include "roughcut/privacy/non_answers.hpp"
#include "roughcut/privacy/secrets.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;

std::string sql_is_non_answer(const SqlWords& sql, const std::string& text) {
  std::string key = fmt::format("REPLACE({}, {}, '')", sql_loosely(text), sql.text("’"));
  for (const char mark : marks_in_non_answers)
    key = fmt::format("REPLACE({}, {}, '')", key, sql.text(std::string(1, mark)));
  std::vector<std::string> words;
  for (const std::string_view word : non_answers()) words.push_back(sql.text(word));
  return sql.is_among(key, words);
}

}  // namespace

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string sql_loosely(const std::string& text) {
  return fmt::format("LOWER(REPLACE({}, ' ', ''))", text);
}

PlanSql::PlanSql(const Plan& plan, const SqlWords& sql, std::string_view table)
    : plan_(plan), sql_(sql), table_(sql.table(table)) {
  std::vector<std::string> names{plan.weight, plan.policy.person};
  std::erase(names, "");
  for (const ColumnPlan& column : plan.columns) names.push_back(column.name);
  sql.check_distinct(names);
}

std::string PlanSql::source(const std::string& column) const {
  return "s." + sql_.name(column);
}

std::string PlanSql::text_cell(const std::string& column) const {
  std::vector<std::string> missing{"", "?"};
  missing.insert(missing.end(), plan_.missing.begin(), plan_.missing.end());
  return sql_.cell(source(column), Kind::text, missing);
}

std::string PlanSql::is_missing(const ColumnPlan& column) const {
  const std::string text = text_cell(column.name);
  if (column.kind == Kind::text || column.kind == Kind::boolean) return text + " IS NULL";
  std::string test =
      fmt::format("LOWER(COALESCE({}, 'null')) IN ('na', 'n/a', 'nan', 'null')", text);
  for (const double number :
       column.kind == Kind::number ? missing_numbers(plan_.missing) : std::vector<double>()) {
    test += fmt::format(" OR {} = {}", sql_.cell(source(column.name), Kind::number, {}),
                        sql_.number(number));
  }
  return '(' + test + ')';
}

std::string PlanSql::generalized(std::size_t index) const {
  const ColumnPlan& column = plan_.columns[index];
  const std::string cell = fmt::format("cell_{}", index + 1);
  std::string cases = "CASE";
  const auto add = [&](const std::string& test, const std::string& label) {
    cases += fmt::format("\n      WHEN {} THEN {}", test, label);
  };
  if (is_masked(column)) {
    add(fmt::format("raw_{} IS NOT NULL", index + 1), sql_.text(root_label));
  }
  add(fmt::format("missing_{}", index + 1), column.missing ? sql_.text(*column.missing) : "NULL");

  std::map<std::string, std::vector<std::string>> by_label;
  for (const auto& [value, label] : column.values) {
    const bool stays = value == label && column.kind == Kind::text;
    by_label[stays ? cell : sql_.text(label)].push_back(sql_.value(column.kind, value));
  }
  for (const auto& [label, values] : by_label) add(sql_.is_among(cell, values), label);
  for (const auto& [from, below, label] : column.ranges)
    add(sql_.is_within(cell, column.kind, from, below), sql_.text(label));
  for (const auto& [prefix, label] : column.prefixes) {
    add(fmt::format("SUBSTR(text_{}, 1, {}) = {}", index + 1, characters_in(prefix),
                    sql_.text(prefix)),
        sql_.text(label));
  }
  return fmt::format("{}\n      ELSE {}\n    END", cases, sql_.text(root_label));
}

std::string PlanSql::identity(const std::string& column, Kind kind) const {
  return kind == Kind::text ? sql_loosely(text_cell(column))
                            : sql_.as_text(sql_.cell(source(column), kind, plan_.missing));
}

std::string PlanSql::is_among(const ColumnPlan& column,
                              const std::vector<std::string>& values) const {
  if (values.empty()) return "1 = 0";
  std::vector<std::string> tests;
  std::vector<std::string> texts;
  std::vector<std::string> typed;
  for (const std::string& value : values) {
    if (value.empty()) tests.push_back(is_missing(column));
    // The database's own folding may be narrower than roughcut's, so both count.
    texts.push_back(sql_loosely(sql_.text(value)));
    if (folded(value) != value) texts.push_back(sql_.text(folded(value)));
    typed.push_back(sql_.value(column.kind, value));
  }
  tests.push_back(sql_.is_among(sql_loosely(text_cell(column.name)), texts));
  if (column.kind != Kind::text) {
    tests.push_back(
        sql_.is_among(sql_.cell(source(column.name), column.kind, plan_.missing), typed));
  }
  return '(' + sql_chain(std::move(tests), "\n      OR ") + ')';
}

bool PlanSql::is_masked(const ColumnPlan& column) const {
  return column.role == Role::known &&
         std::ranges::any_of(plan_.secrets, [&](const SecretPlan& secret) {
           return std::ranges::count(secret.parts, column.name, &SecretPlan::Part::column) > 0;
         });
}

std::string PlanSql::holds(const SecretPlan::Part& part) const {
  const ColumnPlan& column = plan_.columns[plan_.place_of(part)];
  std::vector<std::string> tests{is_among(column, part.values)};
  for (const ValuePattern& pattern : part.patterns) {
    tests.push_back(
        fmt::format("(NOT ({}) AND {})", is_missing(column),
                    sql_matches(sql_, pattern, source(column.name), text_cell(column.name))));
  }
  return sql_chain(std::move(tests), "\n      OR ");
}

std::string PlanSql::is_secret(const ColumnPlan& column) const {
  std::vector<std::string> tests;
  for (const SecretPlan& secret : plan_.secrets) {
    for (const SecretPlan::Part& part : secret.parts) {
      if (part.column == column.name) tests.push_back(secret.each_value ? "1 = 1" : holds(part));
    }
  }
  return tests.empty() ? "1 = 0" : '(' + sql_chain(std::move(tests), "\n      OR ") + ')';
}

std::vector<PlanSql::Named> PlanSql::secret_columns(std::size_t secret) const {
  const SecretPlan& plan = plan_.secrets[secret];
  std::vector<std::string> has;
  std::vector<std::string> recorded{"1 = 0"};
  std::vector<std::string> other{"1 = 0"};
  for (const SecretPlan::Part& part : plan.parts) {
    const ColumnPlan& column = plan_.columns[plan_.place_of(part)];
    has.push_back(holds(part));
    // As `blanks_of`, in privacy/marks/recorded.cpp.
    const bool is_shared = std::ranges::any_of(plan_.secrets, [&](const SecretPlan& one) {
      return one.parts.size() > 1 &&
             std::ranges::count(one.parts, column.name, &SecretPlan::Part::column) > 0;
    });
    const std::string is_blank = fmt::format("{} OR {}", is_missing(column),
                                             sql_is_non_answer(sql_, text_cell(column.name)));
    const std::string is_blank_or_hidden =
        fmt::format("{} OR {} = '*'", is_blank, text_cell(column.name));
    recorded.push_back(fmt::format("CASE WHEN {} THEN 1 WHEN {} THEN 0 ELSE 1 END = 1", has.back(),
                                   is_shared ? is_blank : is_blank_or_hidden));
    if (plan.each_value) continue;
    other.push_back(
        fmt::format("CASE WHEN {} OR {} THEN 0 ELSE 1 END = 1", has.back(), is_blank_or_hidden));
  }
  const auto flag = [](std::vector<std::string> tests) {
    return sql_one_if(sql_chain(std::move(tests), " OR "));
  };
  const ColumnPlan& first = plan_.columns[plan_.place_of(plan.parts[0])];
  const std::string name =
      plan_.secrets.size() == 1 || plan.each_value ? "the target" : spoken(plan.wording());
  std::vector<Named> columns{
      {plan.each_value ? fmt::format("COALESCE({}, '')", identity(first.name, first.kind))
                       : fmt::format("CASE WHEN {} THEN {} END", sql_chain(has, "\n      OR "),
                                     sql_.text(name)),
       "secret"},
      {flag(recorded), "recorded"},
      {flag(other), "other"}};
  if (plan.similar.empty()) return columns;
  columns.emplace_back(sql_.cell(source(first.name), first.kind, plan_.missing), "value");
  return columns;
}

std::string PlanSql::steps(Wanted wanted) const {
  std::vector<std::string> cells;
  std::vector<std::string> outs;
  const auto read = [&](const std::string& expression, const std::string& name) {
    cells.push_back(expression + " AS " + name);
  };
  const auto pass = [&](const std::string& expression, const std::string& name) {
    read(expression, name);
    outs.push_back(name);
  };
  for (std::size_t index = 0; index < plan_.columns.size(); ++index) {
    const ColumnPlan& column = plan_.columns[index];
    const std::string number = fmt::to_string(index + 1);
    if (is_masked(column)) {
      pass(fmt::format("CASE WHEN {} THEN COALESCE({}, '') END", is_secret(column),
                       text_cell(column.name)),
           "raw_" + number);
    }
    if (column.role == Role::sampling_weight) {
      pass(sql_.cell(source(column.name), Kind::number, {}), "out_" + number);
    } else if (column.role != Role::known) {
      if (wanted.cells)
        pass(column.kind == Kind::text ? text_cell(column.name) : source(column.name),
             "out_" + number);
    } else if (column.hides_all()) {
      pass(sql_.as_text(sql_.text(root_label)), "out_" + number);
    } else {
      read(is_missing(column), "missing_" + number);
      read(sql_.cell(source(column.name), column.kind, {}), "cell_" + number);
      if (!column.prefixes.empty()) read(text_cell(column.name), "text_" + number);
      outs.push_back(generalized(index) + " AS out_" + number);
    }
  }
  if (wanted.secrets || !plan_.weight.empty()) {
    pass(plan_.weight.empty() ? "1" : sql_.cell(source(plan_.weight), Kind::number, {}), "weight");
  }
  for (std::size_t secret = 0; wanted.secrets && secret < plan_.secrets.size(); ++secret) {
    for (const auto& [expression, name] : secret_columns(secret)) {
      pass(expression, fmt::format("{}_{}", name, secret + 1));
    }
  }
  if (wanted.secrets && !plan_.policy.person.empty())
    pass(identity(plan_.policy.person, Kind::text), "person");
  return fmt::format(
      "roughcut_cells AS (\n  SELECT\n    {0}\n  FROM {1} AS s{2}\n),\n"
      "roughcut_rows AS (\n  SELECT\n    {3}\n  FROM roughcut_cells{2}\n)",
      fmt::join(cells, ",\n    "), table_, sql_.fence(), fmt::join(outs, ",\n    "));
}

}  // namespace roughcut
