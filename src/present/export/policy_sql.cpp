#include "roughcut/present/export/policy_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "roughcut/job/errors.hpp"

namespace roughcut {
namespace {

constexpr double most_sets = 100'000;
constexpr std::size_t most_joins = 60;  // SQLite joins at most 64 tables.

/// For each label that a column can be released as, the conditions that it meets. The missing value
/// is the empty label.
std::map<std::string, std::set<std::string>> conditions_by_label(const ColumnPlan& column) {
  std::map<std::string, std::set<std::string>> met;
  met[any_label];
  met[column.missing.value_or("")];
  for (const auto& rule : column.values) met[rule.label];
  for (const auto& rule : column.ranges) met[rule.label];
  for (const auto& rule : column.prefixes) met[rule.label];
  std::set<std::string> inner{any_label};
  for (const std::vector<std::string>& line : column.taxonomy) {
    if (line.empty()) continue;
    inner.insert(line.begin() + 1, line.end());
    if (met.contains(line.front())) met[line.front()].insert(line.begin(), line.end());
  }
  for (auto& [label, conditions] : met)
    conditions.insert(inner.contains(label) ? label + " (exactly)" : label);
  return met;
}

class PolicySql {
 public:
  explicit PolicySql(const PlanSql& rows)
      : plan_(rows.plan()),
        policy_(plan_.policy),
        sql_(rows.sql()),
        has_people_(!policy_.person.empty()),
        steps_{rows.steps(/*for_audit=*/true)} {
    for (std::size_t index = 0; index < plan_.columns.size(); ++index) {
      const ColumnPlan& column = plan_.columns[index];
      if (column.role != ColumnPlan::Role::known || conditions_by_label(column).size() == 1)
        continue;
      known_.push_back(index);
      keys_.push_back(fmt::format("out_{}", index + 1));
    }
  }

  std::string query() && {
    add_groups();
    const bool groups_decide =
        !has_people_ && !policy_.min_support.share && policy_.min_support.rows <= 1 &&
        std::cmp_greater_equal(policy_.max_length.value_or(std::ssize(known_)), known_.size());
    const std::string_view sets = groups_decide ? "roughcut_groups" : add_condition_sets();
    add_tallies(sets);
    std::vector<std::string> faults{leaks(),
                                    fault("the target occurs nowhere", "COUNT(conclusion) = 0")};
    if (has_people_) faults.push_back(fault("a row has no person", "COUNT(person) < COUNT(*)"));
    if (!plan_.weight.empty()) {
      faults.push_back(
          fault("a weight is no whole number from 0 up",
                "COUNT(CASE WHEN weight >= 0 AND weight = ROUND(weight) THEN 1 END) < COUNT(*)"));
    }
    return fmt::format(
        "-- The check of a roughcut plan: each row is a breach of its policy. Do not publish "
        "these.\nWITH {}\n{}",
        fmt::join(steps_, ",\n"), fmt::join(faults, "\nUNION ALL\n"));
  }

 private:
  /// The known columns, each followed by a comma.
  [[nodiscard]] std::string keys() const {
    return keys_.empty() ? "" : fmt::format("{}, ", fmt::join(keys_, ", "));
  }
  [[nodiscard]] std::string each_set() const {
    return keys_.empty() ? "OVER ()"
                         : fmt::format("OVER (PARTITION BY {})", fmt::join(keys_, ", "));
  }
  [[nodiscard]] std::string_view person() const { return has_people_ ? "person, " : ""; }

  void add_groups() {
    steps_.push_back(fmt::format(
        "roughcut_groups AS (\n  SELECT {0}{1}conclusion, CAST(SUM(weight) AS BIGINT) AS weight\n"
        "  FROM roughcut_rows WHERE weight > 0\n  GROUP BY {0}{1}conclusion\n)",
        keys(), person()));
  }

  /// Lists what each label meets, with the root as no condition. Returns the most for one label.
  std::size_t add_levels(std::size_t index) {
    std::vector<std::string> lines;
    std::size_t most = 0;
    for (const auto& [label, conditions] : conditions_by_label(plan_.columns[index])) {
      lines.push_back(fmt::format("({}, {}, 0)", sql_.text(label), sql_.text(any_label)));
      for (const std::string& condition : conditions) {
        lines.push_back(fmt::format("({}, {}, 1)", sql_.text(label), sql_.text(condition)));
      }
      most = std::max(most, conditions.size());
    }
    steps_.push_back(fmt::format("roughcut_levels_{} (label, node, tested) AS (VALUES\n  {}\n)",
                                 index + 1, fmt::join(lines, ",\n  ")));
    return most;
  }

  std::string_view add_condition_sets() {
    const auto length =
        std::min<std::size_t>(policy_.max_length.value_or(std::ssize(known_)), known_.size());
    std::vector<double> sets_by_length(length + 1);
    sets_by_length[0] = 1;
    std::string nodes;
    std::string joins;
    std::vector<std::string> tested;
    for (const std::size_t index : known_) {
      const auto levels = static_cast<double>(add_levels(index));
      for (std::size_t size = length; size > 0; --size)
        sets_by_length[size] += sets_by_length[size - 1] * levels;
      nodes += fmt::format("l{0}.node AS out_{0}, ", index + 1);
      joins += fmt::format(
          "\n  JOIN roughcut_levels_{0} AS l{0} ON l{0}.label = COALESCE(g.out_{0}, '')",
          index + 1);
      tested.push_back(fmt::format("l{}.tested", index + 1));
      if (tested.size() > length)
        joins += fmt::format(" AND {} <= {}", fmt::join(tested, " + "), length);
    }
    if (known_.size() > most_joins ||
        std::reduce(sets_by_length.begin(), sets_by_length.end()) > most_sets) {
      throw InputError(
          "SQL cannot check this policy: under --min-support, --max-length or --person it must "
          "count "
          "every set of conditions, and there are too many; use roughcut apply, or take --query "
          "release and audit its result");
    }
    steps_.push_back(fmt::format(
        "roughcut_sets AS (\n  SELECT {}{}conclusion, weight\n  FROM roughcut_groups AS g{}\n)",
        nodes, person(), joins));
    return "roughcut_sets";
  }

  /// A person has the target if any of their rows has it, in the set or not.
  void add_tallies(std::string_view sets) {
    std::string tallies = fmt::format(
        "SELECT {0}'rows' AS unit, conclusion, SUM(weight) AS having_it, SUM(SUM(weight)) {1} AS "
        "covered\n"
        "  FROM {2}\n  GROUP BY {0}conclusion",
        keys(), each_set(), sets);
    if (has_people_) {
      steps_.push_back(
          fmt::format("roughcut_members AS (\n  SELECT {0}person, COUNT(*) {1} AS covered\n  FROM "
                      "{2}\n  GROUP BY {0}person\n)",
                      keys(), each_set(), sets));
      tallies += fmt::format(
          "\n  UNION ALL\n  SELECT {0}'people', conclusion, COUNT(*), MAX(covered)\n  FROM "
          "roughcut_members AS m\n"
          "  LEFT JOIN (SELECT DISTINCT person, conclusion FROM roughcut_groups) AS p ON p.person "
          "= m.person\n"
          "  GROUP BY {0}conclusion",
          keys());
    }
    steps_.push_back(fmt::format("roughcut_tallies AS (\n  {}\n)", tallies));
  }

  [[nodiscard]] std::string leaks() const {
    std::string columns;
    for (std::size_t at = 0; at < known_.size(); ++at) {
      columns += fmt::format("t.{} AS {}, ", keys_[at], sql_.name(plan_.columns[known_[at]].name));
    }
    const std::optional<Fraction> share = policy_.min_support.share;
    const std::string supported =
        share ? fmt::format("t.having_it * {} >= {} * (SELECT SUM(weight) FROM roughcut_groups)",
                            share->denominator, share->numerator)
              : fmt::format("t.having_it >= {}", policy_.min_support.rows);
    return fmt::format(
        "SELECT\n  CASE WHEN t.covered < {0} THEN 'too few ' ELSE 'too confident in ' END || "
        "t.unit AS problem,\n"
        "  {1}t.conclusion, t.having_it, t.covered\nFROM roughcut_tallies AS t\n"
        "WHERE t.covered < {0}\n  OR (t.conclusion IS NOT NULL AND {2} AND t.having_it * {3} > {4} "
        "* t.covered)",
        policy_.k, columns, supported, policy_.max_confidence->denominator,
        policy_.max_confidence->numerator);
  }

  /// What `apply` would refuse the rows for, which must not pass as safe either.
  [[nodiscard]] std::string fault(std::string_view problem, std::string_view test) const {
    return fmt::format(
        "SELECT '{}', {}\nFROM (SELECT {} AS found FROM roughcut_rows) AS f WHERE found", problem,
        fmt::join(std::vector<std::string_view>(known_.size() + 3, "NULL"), ", "), test);
  }

  const Plan& plan_;
  const Policy& policy_;
  const SqlWords& sql_;
  bool has_people_;
  std::vector<std::string> steps_;
  std::vector<std::size_t> known_;  ///< The known columns that are not always `*`.
  std::vector<std::string> keys_;
};

}  // namespace

std::string policy_query(const PlanSql& rows) {
  return PolicySql(rows).query();
}

}  // namespace roughcut
