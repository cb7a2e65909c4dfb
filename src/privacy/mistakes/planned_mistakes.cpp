#include "roughcut/privacy/mistakes/planned_mistakes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/identifiers.hpp"
#include "roughcut/privacy/mistakes/stray_secrets.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/roles.hpp"

namespace roughcut {
namespace {

Target target_of(const PlannedSecret& secret, const ReleasedColumns& released) {
  Target target{.conclusions = {{}}, .whole_column = secret.whole_column};
  for (const auto& [index, values, patterns] : secret.places) {
    const Column& column = *released.columns[index].column;
    target.columns.push_back(index);
    target.codes.push_back(target.whole_column
                               ? std::vector<bool>(column.values, true)
                               : planned_targets({.target_values = values}, column));
    for (const std::string& value : values)
      target.conclusions[0].parts.push_back({column.name, value});
    for (const ValuePattern& pattern : patterns)
      target.conclusions[0].patterns.push_back({column.name, pattern.text});
  }
  return target;
}

void refuse_strays(const Plan& plan, ReleasedColumns released, std::span<const Column> columns,
                   Job& job) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    released.columns.push_back({&columns[index],
                                is_unrelated(plan, plan.columns[index].name) ||
                                    plan.columns[index].role == ColumnPlan::Role::sampling_weight,
                                plan.columns[index].role == ColumnPlan::Role::known});
  }
  std::vector<Target> targets;
  for (const PlannedSecret& secret : planned_secrets(plan))
    targets.push_back(target_of(secret, released));
  std::vector<const Target*> secrets;
  secrets.reserve(targets.size());
  for (const Target& target : targets) secrets.push_back(&target);
  const std::vector<std::string> faults = stray_secrets(secrets, released, job);
  if (!faults.empty())
    throw InputError(fmt::format("{}: {}", released.source, fmt::join(faults, ". Also, ")));
}

// A plan that was made on a row for each person may meet a row for each visit.
std::optional<std::string> new_repeats(const Plan& plan, const Table& table, const Sheet& sheet,
                                       const CellOptions& cells) {
  for (std::size_t index = 0; index < plan.columns.size(); ++index) {
    const ColumnPlan& column = plan.columns[index];
    if (!column.unique || names_nobody(plan, column.name)) continue;
    if (auto fault = repeated_person(table, index, {})) return fault;
  }
  std::vector<std::size_t> left_out;
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    const std::string& name = sheet.columns[index].name;
    if (std::ranges::count(plan.ignored, name) > 0 && !names_nobody(plan, name))
      left_out.push_back(index);
  }
  return repeated_person_left_out(sheet, left_out, {}, cells, {});
}

bool is_doubtfully_kept(const Plan& plan, const ColumnPlan& column) {
  return column.role == ColumnPlan::Role::kept && !names_nobody(plan, column.name);
}

// A kept column may have been empty, or constant, in the rows that the plan was made on.
void refuse_kept_identifiers(const Plan& plan, const Table& table) {
  for (std::size_t index = 0; index < plan.columns.size(); ++index) {
    if (!is_doubtfully_kept(plan, plan.columns[index])) continue;
    if (const auto fault = kept_identifier(table.columns[index]))
      throw InputError(fmt::format("{}: make a new plan with hide: {}", table.source, *fault));
  }
}

}  // namespace

void assign_kept_roles(const Plan& plan, Table& table, Job& job) {
  StatedRoles stated;
  for (const ColumnPlan& column : plan.columns) {
    stated.emplace_back();
    if (!is_doubtfully_kept(plan, column)) stated.back() = ColumnRole::category;
  }
  table.nominal.resize(stated.size());
  assign_roles(table, stated, /*counts_only=*/false, job);
}

std::vector<PlannedSecret> planned_secrets(const Plan& plan) {
  std::vector<PlannedSecret> secrets;
  for (const SecretPlan& planned : plan.secrets) {
    PlannedSecret& secret = secrets.emplace_back(PlannedSecret{.whole_column = planned.each_value});
    for (const SecretPlan::Part& part : planned.parts)
      secret.places.push_back({plan.place_of(part), part.values, part.patterns});
  }
  return secrets;
}

bool is_unrelated(const Plan& plan, const std::string& column) {
  return std::ranges::any_of(plan.policy.unrelated, [&](const std::string& name) {
    return folded(name) == folded(column);
  });
}

bool names_nobody(const Plan& plan, const std::string& column) {
  return is_unrelated(plan, column) || std::ranges::count(plan.describing, column) > 0;
}

void refuse_mistakes(const Plan& plan, const Table& table, const Column* person, const Sheet& sheet,
                     const CellOptions& cells, Job& job) {
  refuse_strays(plan, {.source = table.source, .weights = table.weights, .for_plan = true},
                table.columns, job);
  refuse_kept_identifiers(plan, table);
  if (person == nullptr) {
    if (const auto fault = new_repeats(plan, table, sheet, cells)) {
      throw InputError(
          fmt::format("{}: the plan was made for one row a person, so make a new one with hide: {}",
                      table.source, *fault));
    }
  } else if (!is_unrelated(plan, person->name)) {
    refuse_person_spelled_twice(*person, table.source);
  }
}

void refuse_mistakes(const Plan& plan, const Column& items, const std::string& source, Job& job) {
  refuse_strays(plan, {.source = source, .are_items = true, .for_plan = true}, {&items, 1}, job);
}

}  // namespace roughcut
