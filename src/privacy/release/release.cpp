#include "roughcut/privacy/release/release.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;

constexpr double release_listing_work = 1e7;

// The target as the values that these columns have, so that it needs no taxonomy.
std::vector<std::string> spelled_out_target(const ReleaseSource& source,
                                            std::span<const Column* const> columns) {
  const Plan& plan = source.plan;
  std::vector<std::string> target;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!plan.baskets && plan.columns[index].role != Role::target) continue;
    const Column& column = *columns[index];
    if (plan.columns[index].target_values.empty()) return {column.name};
    const std::vector<bool> codes = planned_targets(plan.columns[index], column);
    for (Code code = 0; code < column.values; ++code) {
      if (codes[code])
        target.push_back((plan.baskets ? "" : column.name + "=") + column.spelling(code));
    }
  }
  if (target.empty()) {
    throw InputError(fmt::format(
        "{}: the plan's target, {}, occurs nowhere, so these rows cannot be shown to be safe; "
        "check that they spell it as the plan does",
        source.sheet.source, fmt::join(plan.policy.target, " or ")));
  }
  return target;
}

Hierarchies planned_hierarchies(const Plan& plan, std::span<const Column* const> columns) {
  Hierarchies hierarchies;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (plan.columns[index].taxonomy.empty()) continue;
    const Column& column = *columns[index];
    Hierarchy& hierarchy = hierarchies.named[plan.baskets ? "" : column.name];
    hierarchy.source = "the plan";
    for (std::vector<std::string> line : plan.columns[index].taxonomy) {
      hierarchy.lines.push_back({hierarchy.lines.size() + 1, line});
      const std::optional<Code> value = column.find(line[0]);
      if (!value || column.spelling(*value) == line[0]) continue;
      line[0] = column.spelling(*value);
      hierarchy.lines.push_back({hierarchy.lines.size() + 1, std::move(line)});
    }
  }
  return hierarchies;
}

// The audit reads `1` and `1.0` as one value, but a reader sees two labels.
void refuse_telling_spellings(const Sheet& sheet, const Subject& subject) {
  std::vector<std::span<const Code>> as_written;
  const SheetColumn* merged = nullptr;
  for (const std::size_t index : subject.known) {
    const Column& read = subject.column(index);
    const SheetColumn& written = sheet.columns[sheet.column_index(read.name, "the plan")];
    as_written.emplace_back(written.codes);
    if (read.values < written.dictionary_size()) merged = &written;
  }
  if (merged == nullptr) return;
  const Classes groups = classes_of(as_written, sheet.rows());
  if (Groups(groups.of_row, groups.size(), subject.outcomes())
          .suspects(subject.thresholds)
          .empty()) {
    return;
  }
  throw UnsafeError(fmt::format(
      "the release might not be safe, since column {} would show one value in two spellings, which "
      "tell rows apart; spell it in one way. Nothing was written",
      in_quotes(merged->name)));
}

Release audited(Sheet sheet, const ReleaseSource& source, std::span<const Column* const> columns,
                Job& job) {
  const Plan& plan = source.plan;
  AuditOptions options{
      .policy = plan.policy,
      .table = {.cells = source.cells, .weight = plan.weight, .nominal = {"all"}},
      .baskets = {sheet.basket_lines ? std::vector<std::string>() : plan.baskets_by},
      .top = 1};
  options.policy.target = spelled_out_target(source, columns);
  // A target column that lacks the target is still no known column.
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnPlan& column = plan.columns[index];
    if (column.role != Role::target || column.target_values.empty()) continue;
    if (std::ranges::count(planned_targets(column, *columns[index]), true) == 0) {
      options.policy.keep.push_back(column.name);
    }
  }

  // Codes such as 1.1 and 1.10 were released as two labels, and must be read as two.
  options.baskets.as_written = plan.baskets && columns[0]->kind == Kind::text;
  for (const ColumnPlan& column : plan.columns) {
    if (!plan.baskets && column.role == Role::known && column.kind == Kind::text) {
      options.table.nominal.push_back(column.name);
    }
  }

  Dataset data{std::move(sheet), planned_hierarchies(plan, columns)};
  std::optional<ItemizedSubject> itemized;
  const Subject subject = read_subject(data, options, job);
  AuditResult audit = audit_subject(subject, options, {release_listing_work}, itemized, job);
  if (!audit.safe) {
    throw UnsafeError(fmt::format("the release would not be safe, since {}; nothing was written",
                                  leak_text(audit.leaks.at(0), plan.baskets)));
  }
  if (!plan.baskets) refuse_telling_spellings(data.sheet, subject);
  if (options.policy.target.size() > plan.policy.target.size()) {
    audit.target = fmt::to_string(fmt::join(plan.policy.target, " OR "));
  }
  audit.policy = plan.policy;
  options.table.nominal.clear();
  options.table.ignore = plan.ignored;
  audit.settings = settings_of(plan.policy, options);
  if (!plan.policy.person.empty()) {
    data.sheet = without_person(std::move(data.sheet), plan, source.sheet);
  }
  return {std::move(data.sheet), std::move(audit)};
}

Kind stored_as(const Sheet& sheet, const Column& column) {
  return sheet.columns[sheet.column_index(column.name, "the plan")].stored_as;
}

}  // namespace

void refuse_order_with_weights(bool keep_order, const std::string& weight) {
  if (keep_order && !weight.empty()) {
    throw InputError(
        "--keep-order cannot be used with a weight column, since weighted rows are split and "
        "merged; leave it out");
  }
}

Release release_table(const ReleaseSource& source, std::span<const Column* const> columns,
                      std::vector<Count> weights, const Column* person, Job& job) {
  job.begin("making the release");
  const std::size_t rows = columns[0]->codes.size();
  job.require_memory(2 * columns.size() * rows * sizeof(Code));
  TableDraft draft{std::vector<SheetColumn>(columns.size()), std::move(weights)};
  for_each_column(columns.size(), rows, job, [&](std::size_t index) {
    const Column& column = *columns[index];
    draft.columns[index] =
        labelled_column(column, stored_as(source.sheet, column),
                        planned_labels(source.plan.columns[index], column), column.codes);
  });
  if (person != nullptr) {
    draft.person = labelled_column(*person, Kind::text, own_labels(*person), person->codes);
  }
  return audited(arranged_table(std::move(draft), source.plan, source.sheet, source.keep_order),
                 source, columns, job);
}

TableDraft draft_of_groups(const Sheet& source, const Subject& subject, const Grouping& grouping,
                           Job& job) {
  job.begin("making the release");
  const std::vector<Grouping::Share>& shares = grouping.shares;
  const std::size_t width = subject.table.columns.size();
  job.require_memory(2 * width * shares.size() * sizeof(Code));
  TableDraft draft{std::vector<SheetColumn>(width)};
  for_each_column(width, shares.size(), job, [&](std::size_t index) {
    const Column& column = subject.column(index);
    std::vector<Label> labels = own_labels(column);
    std::vector<Code> cells(shares.size());
    if (const auto known = std::ranges::find(subject.known, index); known != subject.known.end()) {
      const Taxonomy& taxonomy = *subject.taxonomies[index];
      for (Node node = taxonomy.leaves(); node < taxonomy.size(); ++node) {
        labels.push_back({.text = taxonomy.label(node)});
      }
      const std::vector<Node>& nodes = grouping.nodes[known - subject.known.begin()];
      for (std::size_t at = 0; at < shares.size(); ++at) cells[at] = nodes[shares[at].group];
    } else {
      for (std::size_t at = 0; at < shares.size(); ++at) cells[at] = column.codes[shares[at].row];
    }
    draft.columns[index] =
        labelled_column(column, stored_as(source, column), labels, std::move(cells));
  });
  if (!subject.table.weights.empty()) {
    for (const Grouping::Share& share : shares) draft.weights.push_back(share.weight);
  }
  if (subject.person) {
    const auto place = draft.columns.begin() + static_cast<std::ptrdiff_t>(*subject.person);
    draft.person = std::move(*place);
    draft.columns.erase(place);
  }
  return draft;
}

Release release_groups(const ReleaseSource& source, const Subject& subject,
                       const Grouping& grouping, Job& job) {
  TableDraft draft = draft_of_groups(source.sheet, subject, grouping, job);
  return audited(arranged_table(std::move(draft), source.plan, source.sheet, source.keep_order),
                 source, subject.released_columns(), job);
}

Release release_baskets(const ReleaseSource& source, const Baskets& baskets, Job& job) {
  job.begin("making the release");
  const Column* const items = &baskets.items;
  return audited(arranged_baskets(baskets, planned_items(source.plan, *items), source.plan,
                                  source.sheet, source.keep_order),
                 source, {&items, 1}, job);
}

std::vector<std::string> omitted_columns(const Sheet& source, const Sheet& release) {
  std::vector<std::string> names;
  for (const SheetColumn& column : source.columns) {
    if (std::ranges::count(release.columns, column.name, &SheetColumn::name) == 0) {
      names.push_back(column.name);
    }
  }
  return names;
}

}  // namespace roughcut
