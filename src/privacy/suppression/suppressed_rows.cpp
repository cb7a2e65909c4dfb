#include "roughcut/privacy/suppression/suppressed_rows.hpp"

#include <fmt/format.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/random.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/privacy/secret_plans.hpp"
#include "roughcut/privacy/suppression/suppressed_groups.hpp"

namespace roughcut {

std::uint64_t salt_of(const Subject& subject) {
  std::vector<std::uint64_t> hashes(subject.outcomes.of_row.begin(), subject.outcomes.of_row.end());
  for (const std::span<const Code> codes : subject.known_codes()) {
    for (Row row = 0; row < hashes.size(); ++row) hashes[row] = scramble(hashes[row], codes[row]);
  }
  std::uint64_t salt = 0;
  for (Row row = 0; row < hashes.size(); ++row) salt += hashes[row] * subject.table.weight(row);
  return salt;
}

SuppressedRows suppressed_rows(const Plan& plan, std::span<const Column* const> columns,
                               const MarkedRows& rows, const Requirements& requirements) {
  if (!plan.suppression) return {};
  std::vector<std::uint64_t> draw_of_row(rows.size());
  for (std::size_t index = 0, known = 0; index < columns.size(); ++index) {
    const ColumnPlan& rules = plan.columns[index];
    if (rules.role != ColumnPlan::Role::known) continue;
    const Column& column = *columns[index];
    const std::vector<Label> labels = planned_labels(rules, column);
    const std::vector<bool> is_secret = planned_targets(rules, column);
    std::vector<std::uint64_t> parts(column.values);
    for (Code code = 0; code < column.values; ++code) {
      if (is_secret[code]) continue;
      const Label& label = labels[code];
      parts[code] = draw_of(plan.suppression->salt, known,
                            label.value ? column.label(*label.value) : std::string(label.text));
    }
    for (Row row = 0; row < rows.size(); ++row) draw_of_row[row] += parts[column.codes[row]];
    ++known;
  }
  // Two groups with one sum, of 2^64, would only be judged as one; the release is audited afresh.
  boost::unordered_flat_map<std::uint64_t, Code> numbers;
  std::vector<std::uint64_t> draw_of_group;
  std::vector<Code> group_of_row;
  group_of_row.reserve(rows.size());
  Count total = 0;
  for (Row row = 0; row < rows.size(); ++row) {
    const auto [entry, is_new] = numbers.try_emplace(draw_of_row[row], numbers.size());
    if (is_new) draw_of_group.push_back(draw_of_row[row]);
    group_of_row.push_back(entry->second);
    total += rows.weight(row);
  }

  const SuppressedGroups groups =
      suppressed_groups(rows, {group_of_row, draw_of_group}, requirements);
  const Fraction budget = plan.suppression->budget;
  // If nothing would do, the audit says why.
  if (groups.safe && groups.rows > budget.at_most_of(total)) {
    constexpr Count tenths_of_a_percent = 1000;
    const double needed =
        static_cast<double>(Fraction{groups.rows, total}.at_least_of(tenths_of_a_percent)) / 10;
    throw UnsafeError(fmt::format(
        "{} of the {} rows would have to be suppressed, and the plan allows {:g}%; nothing was "
        "written. To allow that many, add --suppress {}%",
        groups.rows, total, 100 * budget.value(), needed));
  }
  SuppressedRows result{.rows = groups.rows};
  for (const Code group : group_of_row) result.of_row.push_back(groups.groups[group]);
  return result;
}

SuppressedRows suppressed_rows(const Plan& plan, const Table& table, const Column* person) {
  if (!plan.suppression) return {};
  Subject subject{.table = table, .policy = plan.policy};
  subject.secrets = finder_in_release(plan)(subject);
  subject.marking = Marking(subject.secrets, table, plan.policy.blank_target);
  if (person != nullptr) subject.persons = persons_in(*person);
  subject.mark_rows();
  std::vector<const Column*> columns;
  columns.reserve(table.columns.size());
  for (const Column& column : table.columns) columns.push_back(&column);
  return suppressed_rows(plan, columns, subject.marked_rows(),
                         {plan.policy.k, subject.marking.bounds()});
}

}  // namespace roughcut
