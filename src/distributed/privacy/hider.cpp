#include "roughcut/distributed/privacy/hider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/column_outcomes.hpp"
#include "roughcut/privacy/feasibility.hpp"
#include "roughcut/privacy/release/release.hpp"
#include "roughcut/privacy/verdict.hpp"

namespace roughcut::distributed {

Hider::Hider(Rows census, Hierarchies hierarchies, HideOptions options, Job& job)
    : options_(std::move(options)),
      auditor_(std::move(census), std::move(hierarchies), options_.audit, job),
      columns_(price_columns(auditor_.subject(), options_, job)),
      split_(auditor_.subject(), columns_) {}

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

  ShareLoss loss{.loss_from_k = subject.thresholds.k == 1 ? 0 : recoding.loss};
  for (const ColumnOutcome& column : column_outcomes(columns_, recoding, options_.loss, job)) {
    loss.losses.push_back(column.loss);
    loss.unchanged_cells.push_back(column.unchanged_cells);
    loss.hidden_cells.push_back(column.hidden_cells);
  }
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

HideResult Hider::result(std::span<const ShareLoss> shares, AuditResult before,
                         AuditResult after) const {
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

  for (std::size_t place = 0; place < columns_.size(); ++place) {
    const PricedColumn& priced = columns_[place];
    ColumnOutcome& column = result.columns.emplace_back(
        ColumnOutcome{.name = priced.column->name,
                      .taxonomy_given = priced.taxonomy_given,
                      .identifier = priced.identifier,
                      .importance = priced.importance,
                      .cells = std::reduce(priced.cells.begin(), priced.cells.end())});
    for (const ShareLoss& share : shares) {
      column.loss += share.losses[place];
      column.unchanged_cells += share.unchanged_cells[place];
      column.hidden_cells += share.hidden_cells[place];
    }
    result.loss += priced.share * column.loss;
  }
  for (const ShareLoss& share : shares) result.loss_from_k += share.loss_from_k;
  result.loss_from_k = std::min(result.loss_from_k, result.loss);
  for (std::size_t index = 0; index < subject.table.columns.size(); ++index) {
    if (std::ranges::count(subject.known, index) > 0) continue;
    (index == subject.person ? result.omitted_columns : result.unchanged_columns)
        .push_back(subject.column(index).name);
  }
  return result;
}

}  // namespace roughcut::distributed
