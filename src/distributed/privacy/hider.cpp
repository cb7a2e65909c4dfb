#include "roughcut/distributed/privacy/hider.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/column_outcomes.hpp"
#include "roughcut/privacy/feasibility.hpp"
#include "roughcut/privacy/release/release.hpp"
#include "roughcut/privacy/verdict.hpp"

namespace roughcut::distributed {
namespace {

Rows released_cells(std::span<const PricedColumn> columns, const Grouping& grouping) {
  std::vector<std::vector<Code>> codes(3);
  std::vector<Count> cells;
  for (Code place = 0; place < columns.size(); ++place) {
    for (const auto [row, group, weight] : grouping.shares) {
      codes[0].push_back(place);
      codes[1].push_back(columns[place].column->codes[row]);
      codes[2].push_back(grouping.nodes[place][group]);
      cells.push_back(weight);
    }
  }
  return coded_rows(std::move(codes), std::move(cells));
}

}  // namespace

ShareLoss added(const ShareLoss& first, const ShareLoss& second) {
  return {distinct(joined(std::vector{first.released, second.released})),
          first.loss_from_k + second.loss_from_k};
}

Hider::Hider(Rows census, Hierarchies hierarchies, HideOptions options, Job& job)
    : options_(std::move(options)),
      auditor_(std::move(census), std::move(hierarchies), options_.audit, job),
      columns_(price_columns(auditor_.subject(), options_, job)),
      split_(auditor_.subject(), columns_) {}

AuditResult Hider::audit_source(const std::vector<GroupFindings>& buckets, Job& job) const {
  std::vector<std::size_t> identifiers;
  for (const PricedColumn& column : columns_) {
    if (column.identifier) identifiers.push_back(column.index);
  }
  return audit_by_groups(auditor_, buckets, job, identifiers).result;
}

std::vector<Count> Hider::count(const SplitTree& tree, const Rows& part) {
  auditor_.load(part);
  return split_.count(tree, part);
}

Dealt Hider::deal(const SplitTree& tree, const Rows& part) {
  auditor_.load(part);
  return split_.deal(tree, part);
}

std::pair<Rows, ShareLoss> Hider::release(const Rows& share, Job& job) {
  auditor_.load(share);
  const Subject& subject = auditor_.subject();
  refuse_infeasible(subject);
  const ItemizedSubject itemized = itemize(subject, job);
  const Recoder recoder(subject, columns_, itemized, job);
  const Recoding recoding = recoder.local(subject.thresholds, options_.effort);

  ShareLoss loss{released_cells(columns_, recoding.grouping),
                 subject.thresholds.k == 1 ? 0 : recoding.loss};
  Thresholds unbounded = subject.thresholds;
  unbounded.max_confidence = {1, 1};
  if (loss.loss_from_k > 0 && subject.thresholds.max_confidence != unbounded.max_confidence) {
    const double improvement = recoding.grouping.cost / recoding.grouping.start_cost;
    loss.loss_from_k = std::min(loss.loss_from_k, improvement * recoder.local(unbounded, 0).loss);
  }

  TableDraft draft = draft_of_groups(auditor_.census(), subject, recoding.grouping, job);
  if (draft.person) draft.columns.push_back(std::move(*draft.person));
  return {Rows{{.columns = std::move(draft.columns)}, std::move(draft.weights)}, std::move(loss)};
}

Policy Hider::policy_of_release() const {
  const Subject& subject = auditor_.subject();
  const Target& target = subject.target;
  Policy policy = subject.policy;
  policy.target.clear();
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const Column& column = subject.column(target.columns[place]);
    if (target.whole_column) policy.target.push_back(column.name);
    for (Code code = 0; !target.whole_column && code < column.values; ++code) {
      if (target.codes[place][code])
        policy.target.push_back(column.name + '=' + column.spelling(code));
    }
    // A target column that lacks the target is still no known column.
    if (std::ranges::count(target.codes[place], true) == 0) policy.keep.push_back(column.name);
  }
  return policy;
}

std::vector<ColumnOutcome> Hider::outcomes(const ShareLoss& all) const {
  std::vector<std::vector<ReleasedCells>> released(columns_.size());
  const std::vector<Code> places = codes_in(all.released, 0);
  const std::vector<Code> values = codes_in(all.released, 1);
  const std::vector<Code> nodes = codes_in(all.released, 2);
  for (Row row = 0; row < places.size(); ++row) {
    released[places[row]].push_back({values[row], nodes[row], all.released.weight(row)});
  }
  std::vector<ColumnOutcome> outcomes;
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    // In one order, so that the sum does not depend on which share came first.
    std::ranges::sort(released[place], {},
                      [](auto cells) { return std::pair(cells.value, cells.node); });
    outcomes.push_back(column_outcome(columns_[place], released[place], options_.loss));
  }
  return outcomes;
}

std::vector<std::size_t> Hider::changed_columns(const ShareLoss& all) const {
  const std::vector<ColumnOutcome> columns = outcomes(all);
  std::vector<std::size_t> changed;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (columns[place].unchanged_cells < columns[place].cells)
      changed.push_back(columns_[place].index);
  }
  return changed;
}

HideResult Hider::result(const ShareLoss& all, AuditResult before, AuditResult after) const {
  const Subject& subject = auditor_.subject();
  if (!after.safe || after.all_rows.covered != before.all_rows.covered) {
    throw UnsafeError(fmt::format(
        "the release failed its audit, since {}; nothing is returned",
        after.leaks.empty() ? "its rows are not the source's" : leak_text(after.leaks[0], false)));
  }
  after.target = before.target;
  after.settings = before.settings;
  after.policy = before.policy;
  HideResult result{.measure = options_.loss, .omitted_columns = options_.audit.table.ignore};
  result.settings = hide_settings(before.settings, options_, /*global=*/false);
  result.before = std::move(before);
  result.after = std::move(after);

  result.columns = outcomes(all);
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    result.loss += columns_[place].share * result.columns[place].loss;
  }
  result.loss_from_k = std::min(all.loss_from_k, result.loss);
  for (std::size_t index = 0; index < subject.table.columns.size(); ++index) {
    if (std::ranges::count(subject.known, index) > 0) continue;
    (index == subject.person ? result.omitted_columns : result.unchanged_columns)
        .push_back(subject.column(index).name);
  }
  return result;
}

}  // namespace roughcut::distributed
