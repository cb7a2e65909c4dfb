#include "roughcut/privacy/apply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/mistakes/other_writing.hpp"
#include "roughcut/privacy/mistakes/planned_mistakes.hpp"
#include "roughcut/privacy/release/release.hpp"
#include "roughcut/privacy/secret_plans.hpp"
#include "roughcut/privacy/suppression/suppressed_rows.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/read_column.hpp"
#include "roughcut/table/whole_source.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;
constexpr std::string_view asker = "the plan";

CellOptions with_plan(CellOptions cells, const Plan& plan) {
  cells.missing.insert(cells.missing.end(), plan.missing.begin(), plan.missing.end());
  return cells;
}

Column read_planned(const Sheet& sheet, const ColumnPlan& plan, CellOptions cells) {
  cells.earlier = plan.conventions;
  const std::size_t index = sheet.column_index(plan.name, asker);
  Column column = read_labels(sheet, index, cells);
  // A range of dates must find them in 20240205 too.
  const bool has_numeric_dates = plan.role != Role::kept &&
                                 (!plan.hides_all() || !plan.target_values.empty()) &&
                                 plan.kind == Kind::date && column.kind == Kind::number;
  if (has_numeric_dates || (plan.has_rules() && column.kind != plan.kind))
    return read_column(sheet, index, cells, plan.kind);
  if (plan.kind == Kind::text && column.kind == Kind::number) {
    // These rows alone may make the code 2.10 look like a number, which would be written as 2.1.
    return read_column(Notation(sheet, cells), index, Holds::names);
  }
  if (plan.kind == Kind::number && column.kind == Kind::text) {
    // These rows alone may make 250.10 look like a code, where the plan takes it for 250.1.
    std::vector<Code> words;
    Column numbers = read_column(sheet, index, cells, plan.kind, &words);
    if (words.empty()) return numbers;
  }
  return column;
}

void refuse_other_shape(const Plan& plan, const Sheet& sheet) {
  if (!plan.baskets && sheet.basket_lines) {
    throw InputError("the plan is for a table, not for baskets; leave out --baskets");
  }
  if (plan.baskets && plan.baskets_by.empty() && !sheet.basket_lines) {
    throw InputError("the plan is for baskets that come one to a line; add --baskets");
  }
}

Baskets read_planned_baskets(const Plan& plan, const Sheet& sheet, const CellOptions& cells,
                             Job& job) {
  BasketOptions options{sheet.basket_lines ? std::vector<std::string>() : plan.baskets_by};
  const TableOptions table{.cells = cells, .weight = plan.weight};
  Baskets baskets = read_baskets(sheet, options, table, job);
  // These rows alone may make the code 1.10 look like a number, and meet the rule for 1.1.
  options.as_written = plan.columns[0].kind == Kind::text && baskets.items.kind == Kind::number;
  if (options.as_written) baskets = read_baskets(sheet, options, table, job);
  return baskets;
}

void note_unseen(ApplyResult& result, const Column& column, const std::vector<Label>& labels) {
  const auto cells =
      std::ranges::count_if(column.codes, [&](Code value) { return labels[value].by_default; });
  if (cells > 0) result.unseen.push_back({column.name, cells});
}

Release apply_to_baskets(const ReleaseSource& source, ApplyResult& result, Job& job) {
  Plan plan = source.plan;
  const Baskets baskets = read_planned_baskets(plan, source.sheet, source.cells, job);
  const Column* const items = &baskets.items;
  widen_secrets(plan, {&items, 1}, baskets.source, job);
  refuse_mistakes(plan, baskets.items, baskets.source, job);
  note_unseen(result, baskets.items, planned_labels(plan.columns[0], baskets.items));
  return release_baskets({source.sheet, plan, source.cells, source.keep_order}, baskets, job);
}

Release apply_to_table(const ReleaseSource& source, ApplyResult& result, Job& job) {
  Plan plan = source.plan;
  if (source.sheet.rows() == 0) {
    throw InputError(fmt::format("{} is empty: it has no rows", source.sheet.source));
  }
  std::vector<Count> weights =
      read_weights(source.sheet, {.cells = source.cells, .weight = plan.weight});
  std::optional<Sheet> weighty_rows;
  if (std::ranges::count(weights, 0) > 0) {
    std::vector<Row> rows;
    for (Row row = 0; row < weights.size(); ++row) {
      if (weights[row] > 0) rows.push_back(row);
    }
    std::erase(weights, 0);
    weighty_rows = take_rows(source.sheet, rows);
  }
  const Sheet& sheet = weighty_rows ? *weighty_rows : source.sheet;

  Table table{.source = sheet.source, .columns = std::vector<Column>(plan.columns.size())};
  table.rows = sheet.rows();
  table.total_weight = weights.empty() ? static_cast<Count>(table.rows)
                                       : std::accumulate(weights.begin(), weights.end(), Count{0});
  std::vector<Column>& columns = table.columns;
  for_each_column(columns.size(), sheet.rows(), job, [&](std::size_t index) {
    const ColumnPlan& rules = plan.columns[index];
    columns[index] = rules.role == Role::sampling_weight
                         ? read_sampling_weights(sheet, rules.name, source.cells)
                         : read_planned(sheet, rules, source.cells);
  });
  std::vector<const Column*> released;
  released.reserve(columns.size());
  for (const Column& column : columns) released.push_back(&column);
  refuse_other_writing(plan, columns, sheet.source);
  widen_secrets(plan, released, sheet.source, job);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnPlan& rules = plan.columns[index];
    if (rules.has_rules()) {
      note_unseen(result, columns[index], planned_labels(rules, columns[index]));
    }
  }
  std::optional<Column> person;
  if (!plan.policy.person.empty()) {
    person = read_labels(sheet, sheet.column_index(plan.policy.person, asker), source.cells);
    refuse_missing_person(*person, sheet, {});
  }
  table.weights = weights;
  assign_kept_roles(plan, table, job);
  refuse_mistakes(plan, table, person ? &*person : nullptr, sheet, source.cells, job);
  const SuppressedRows suppressed = suppressed_rows(plan, table, person ? &*person : nullptr);
  result.suppressed_rows = suppressed.rows;
  return release_table({source.sheet, plan, source.cells, source.keep_order}, released,
                       std::move(weights), person ? &*person : nullptr, suppressed.of_row, job);
}

}  // namespace

void ApplyOptions::declare(Options& options) {
  options.flag("keep-order", keep_order_help, keep_order);
  options.add(
      {"suppress", "SHARE", "The share of rows that may be suppressed, in place of the plan's"},
      suppress);
  cells.declare(options);
}

ApplyResult apply_plan(const Plan& saved, const Sheet& sheet, const ApplyOptions& options,
                       Job& job) {
  refuse_unclear_source(sheet);
  Plan plan = saved;
  if (options.suppress && !plan.suppression) {
    throw InputError(
        "this plan suppresses no rows; make one that does with hide --global --suppress");
  }
  if (options.suppress) plan.suppression->budget = *options.suppress;
  refuse_other_shape(plan, sheet);
  refuse_order_with_weights(options.keep_order, plan.weight);
  const ReleaseSource source{sheet, plan, with_plan(options.cells, plan), options.keep_order};
  ApplyResult result;
  try {
    Release release =
        plan.baskets ? apply_to_baskets(source, result, job) : apply_to_table(source, result, job);
    result.release = std::move(release.sheet);
    result.after = std::move(release.audit);
  } catch (const UnsafeError& error) {
    throw UnsafeError(fmt::format("{}: {}. `hide` can make a release for these rows", sheet.source,
                                  error.what()));
  }
  result.omitted_columns = omitted_columns(sheet, result.release);
  return result;
}

Sheet generalize(const Plan& plan, const Sheet& sheet, Job& job) {
  refuse_other_shape(plan, sheet);
  const CellOptions cells = with_plan({}, plan);
  if (plan.baskets) {
    const Baskets baskets = read_planned_baskets(plan, sheet, cells, job);
    return arranged_baskets(baskets, planned_labels(plan.columns[0], baskets.items), plan, sheet,
                            /*keep_order=*/true);
  }
  const Strings names = sheet.names();
  Sheet result{.source = sheet.source, .dialect = sheet.dialect};
  for (const ColumnPlan& rules : plan.columns) {
    job.check();
    if (rules.role != Role::known) {
      const std::optional<std::size_t> index = find_name(rules.name, names);
      if (index) result.columns.push_back(sheet.columns[*index]);
      continue;
    }
    // Always text, so that a column's type does not depend on which rows came.
    const Column column = read_planned(sheet, rules, cells);
    result.columns.push_back(
        labelled_column(column, Kind::text, planned_labels(rules, column), column.codes));
  }
  return result;
}

}  // namespace roughcut
