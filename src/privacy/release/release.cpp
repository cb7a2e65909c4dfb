#include "roughcut/privacy/release/release.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/release/mean_column.hpp"
#include "roughcut/privacy/secret_plans.hpp"
#include "roughcut/privacy/telling_spellings.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;

constexpr double release_listing_work = 1e7;

Hierarchies planned_hierarchies(const Plan& plan, std::span<const Column* const> columns) {
  Hierarchies hierarchies;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (plan.columns[index].taxonomy.empty()) continue;
    const Column& column = *columns[index];
    Hierarchy& hierarchy = hierarchies.named[plan.baskets ? "" : column.name];
    hierarchy.source = "the plan";
    for (const std::string& secret : plan.columns[index].target_values) {
      if (!plan.baskets) hierarchy.lines.push_back({hierarchy.lines.size() + 1, {secret}});
    }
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

void refuse_telling_spellings(const Sheet& sheet, const Subject& subject) {
  const std::optional<std::string> name = column_with_telling_spellings(sheet, subject);
  if (!name) return;
  throw UnsafeError(fmt::format(
      "the release might not be safe, since column {} would show one value in two spellings, which "
      "tell rows apart; spell it in one way. Nothing was written",
      in_quotes(*name)));
}

// `plan` is the source's, with its secrets as released.
Release audited(Sheet sheet, const ReleaseSource& source, const Plan& plan,
                std::span<const Column* const> columns, Job& job) {
  AuditOptions options = options_of_release(plan, source.cells);
  options.baskets.by = sheet.basket_lines ? std::vector<std::string>() : plan.baskets_by;
  options.baskets.as_written = plan.baskets && columns[0]->kind == Kind::text;

  Dataset data{std::move(sheet), planned_hierarchies(plan, columns)};
  std::optional<ItemizedSubject> itemized;
  Subject subject = read_subject(data, options, job, finder_in_release(plan));
  AuditResult audit =
      audit_subject(subject, options, Thoroughness{release_listing_work}, itemized, job);
  if (!audit.safe) {
    throw UnsafeError(fmt::format("the release would not be safe, since {}; nothing was written",
                                  leak_text(audit.leaks.at(0), plan.baskets)));
  }
  if (!plan.baskets) refuse_telling_spellings(data.sheet, subject);
  audit.policy = plan.policy;
  options.table.nominal.clear();
  options.table.ignore = plan.ignored;
  audit.settings = settings_of(plan.policy, options);
  if (!plan.policy.person.empty()) {
    data.sheet = without_person(std::move(data.sheet), plan, source.sheet);
  }
  return {std::move(data.sheet), std::move(audit), std::move(subject)};
}

Release audited_table(TableDraft draft, const ReleaseSource& source,
                      std::span<const Column* const> columns, Job& job) {
  const Plan plan = with_secrets_as_released(source.plan, columns);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (plan.columns[index].role != Role::sampling_weight) continue;
    draft.decimal_mark = columns[index]->decimal_mark;
  }
  return audited(arranged_table(std::move(draft), plan, source.sheet, source.keep_order), source,
                 plan, columns, job);
}

// A sampling weight is held as numbers until its means are taken.
Kind stored_as(const Sheet& sheet, const Column& column, bool is_sampling_weight) {
  if (is_sampling_weight) return Kind::number;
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
                      std::vector<Count> weights, const Column* person,
                      const std::vector<bool>& suppressed, Job& job) {
  job.begin("making the release");
  const std::size_t rows = columns[0]->codes.size();
  job.require_memory(2 * columns.size() * rows * sizeof(Code));
  TableDraft draft{std::vector<SheetColumn>(columns.size()), std::move(weights)};
  for_each_column(columns.size(), rows, job, [&](std::size_t index) {
    const Column& column = *columns[index];
    const ColumnPlan& rules = source.plan.columns[index];
    std::vector<Label> labels = planned_labels(rules, column);
    std::vector<Code> cells = column.codes;
    if (rules.role == Role::known && !suppressed.empty()) {
      const std::vector<bool> is_secret = planned_targets(rules, column);
      labels.push_back({.text = root_label});
      for (Row row = 0; row < rows; ++row) {
        if (suppressed[row] && !is_secret[cells[row]]) cells[row] = column.values;
      }
    }
    draft.columns[index] = labelled_column(
        column, stored_as(source.sheet, column, rules.role == Role::sampling_weight), labels,
        std::move(cells));
  });
  if (person != nullptr) {
    draft.person = labelled_column(*person, Kind::text, own_labels(*person), person->codes);
  }
  return audited_table(std::move(draft), source, columns, job);
}

TableDraft draft_of_groups(const Sheet& source, const Subject& subject, const Grouping& grouping,
                           Job& job) {
  job.begin("making the release");
  const std::vector<Grouping::Share>& shares = grouping.shares;
  const std::size_t width = subject.table.columns.size();
  job.require_memory(2 * width * shares.size() * sizeof(Code));
  TableDraft draft{std::vector<SheetColumn>(width)};
  for_each_column(width, shares.size(), job, [&](std::size_t index) {
    const Column& column = subject.source_column(index);
    std::vector<Label> labels = own_labels(column);
    std::vector<Code> cells(shares.size());
    for (std::size_t at = 0; at < shares.size(); ++at) cells[at] = column.codes[shares[at].row];
    const auto known = std::ranges::lower_bound(subject.known, index);
    if (known != subject.known.end() && *known == index) {
      if (const auto& means = grouping.means[known - subject.known.begin()]; !means.empty()) {
        std::ranges::transform(shares, cells.begin(), &Grouping::Share::group);
        draft.columns[index] =
            mean_column(column, stored_as(source, column, false), means, std::move(cells));
        return;
      }
      const Taxonomy& taxonomy = *subject.taxonomies[index];
      for (Node node = taxonomy.leaves(); node < taxonomy.size(); ++node) {
        labels.push_back({.text = taxonomy.label(node)});
      }
      const std::vector<Node>& nodes = grouping.nodes[known - subject.known.begin()];
      const std::vector<bool>* const is_secret = subject.marking.secret_values(index);
      for (std::size_t at = 0; at < shares.size(); ++at) {
        if (is_secret == nullptr || !(*is_secret)[cells[at]]) cells[at] = nodes[shares[at].group];
      }
    }
    draft.columns[index] =
        labelled_column(column, stored_as(source, column, index == subject.sampling_weight), labels,
                        std::move(cells));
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
  return audited_table(draft_of_groups(source.sheet, subject, grouping, job), source,
                       subject.released_columns(), job);
}

Release release_baskets(const ReleaseSource& source, const Baskets& baskets, Job& job) {
  job.begin("making the release");
  const Column* const items = &baskets.items;
  return audited(arranged_baskets(baskets, planned_labels(source.plan.columns[0], *items),
                                  source.plan, source.sheet, source.keep_order),
                 source, with_secrets_as_released(source.plan, {&items, 1}), {&items, 1}, job);
}

std::vector<std::string> omitted_columns(const Sheet& source, const Sheet& release) {
  std::unordered_set<std::string_view> released;
  for (const SheetColumn& column : release.columns) released.insert(column.name);
  std::vector<std::string> names;
  for (const SheetColumn& column : source.columns) {
    if (!released.contains(column.name)) names.push_back(column.name);
  }
  return names;
}

}  // namespace roughcut
