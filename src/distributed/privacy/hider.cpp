#include "roughcut/distributed/privacy/hider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/column_outcomes.hpp"
#include "roughcut/privacy/feasibility.hpp"
#include "roughcut/privacy/local/recode.hpp"
#include "roughcut/privacy/planning.hpp"
#include "roughcut/privacy/policy_columns.hpp"
#include "roughcut/privacy/release/release.hpp"
#include "roughcut/privacy/secret_plans.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/table/ranks.hpp"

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

// A census has the weight and the ignored columns under other names, or not at all.
Plan outline_of(const Auditor& auditor) {
  AuditOptions options = settled_options(auditor.options(), auditor.census().sheet);
  const std::string weight = std::exchange(options.table.weight, {});
  if (!weight.empty()) options.policy.weight_is = WeightIs::unstated;
  options.table.ignore.clear();
  Plan plan = outline_plan(auditor.census(), auditor.subject(), options);
  plan.weight = weight;
  return plan;
}

// Joining leaves a dictionary in the order in which its entries came.
void sort_dictionary(SheetColumn& column) {
  std::vector<std::string> texts(column.dictionary_size());
  for (Code entry = 0; entry < texts.size(); ++entry) texts[entry] = column.text(entry);
  const Ranks ranks = ranks_of(std::vector<std::string_view>(texts.begin(), texts.end()));
  std::vector<Row> entries(ranks.distinct);
  for (Code entry = 0; entry < texts.size(); ++entry) entries[ranks.of_item[entry]] = entry;
  column.texts = {};
  column.numbers.clear();
  column.stored_as = Kind::text;
  for (const Row entry : entries) column.texts.push_back(texts[entry]);
  for (Code& code : column.codes) code = ranks.of_item[code];
}

}  // namespace

ShareLoss added(const ShareLoss& first, const ShareLoss& second) {
  return {distinct(joined(std::vector{first.released, second.released})),
          first.loss_from_k + second.loss_from_k, first.rows_in_view + second.rows_in_view};
}

Hider::Hider(Rows census, Hierarchies hierarchies, HideOptions options, Job& job)
    : options_(std::move(options)),
      auditor_(std::move(census), std::move(hierarchies), options_.audit, job),
      columns_(price_columns(auditor_.subject(), options_, job)),
      split_(auditor_.subject(), columns_),
      outline_(
          with_secrets_as_released(outline_of(auditor_), auditor_.subject().released_columns())) {}

std::vector<Count> Hider::count(const SplitTree& tree, const Rows& part) {
  auditor_.load(part);
  return split_.count(tree, part);
}

Dealt Hider::deal(const SplitTree& tree, const Rows& part) {
  auditor_.load(part);
  return split_.deal(tree, part);
}

std::pair<Rows, ShareLoss> Hider::release(const SplitTree& tree, const Rows& share, Job& job) {
  auditor_.load(share);
  const Subject& subject = auditor_.subject();
  refuse_infeasible(subject);
  const Grouping grouping = group_subject(subject, columns_, subject.requirements, options_.effort,
                                          job, split_.whole_table(tree));
  ShareLoss loss{released_cells(columns_, grouping), grouping.cost_of_k.value_or(0),
                 grouping.rows_in_view};

  TableDraft draft = draft_of_groups(auditor_.census().sheet, subject, grouping, job);
  if (draft.person) draft.columns.push_back(std::move(*draft.person));
  return {Rows{{.columns = std::move(draft.columns)}, std::move(draft.weights)}, std::move(loss)};
}

Dealt Hider::deal_released(const Rows& released, std::uint32_t buckets) const {
  Rows sides;
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < outline_.columns.size(); ++index) {
    const ColumnPlan& rules = outline_.columns[index];
    if (rules.role != ColumnPlan::Role::known) continue;
    const SheetColumn& column = released.sheet.columns[index];
    SheetColumn& side = sides.sheet.columns.emplace_back(SheetColumn{.codes = column.codes});
    for (Code entry = 0; entry < column.dictionary_size(); ++entry) {
      side.texts.push_back(known_side(column.text(entry), rules));
    }
    places.push_back(places.size());
  }
  std::vector<std::uint32_t> keys(released.size());
  const std::vector<std::uint64_t> hashes = hashes_of(sides, places);
  for (Row row = 0; row < hashes.size(); ++row) keys[row] = hashes[row] % buckets;
  return dealt(released, keys);
}

Rows Hider::arranged(Rows bucket, bool with_person) const {
  TableDraft draft{std::move(bucket.sheet.columns), std::move(bucket.weights)};
  for (std::size_t index = 0; index < draft.columns.size(); ++index) {
    const bool is_mean = index < outline_.columns.size() &&
                         outline_.columns[index].role == ColumnPlan::Role::sampling_weight;
    if (!is_mean) sort_dictionary(draft.columns[index]);
  }
  if (auditor_.subject().person) {
    if (with_person) draft.person = std::move(draft.columns.back());
    draft.columns.pop_back();
  }
  arrange(draft, outline_, /*keep_order=*/false);
  if (draft.person) draft.columns.push_back(std::move(*draft.person));
  return {{.columns = std::move(draft.columns)}, std::move(draft.weights)};
}

std::vector<Setting> Hider::reading_of_release() const {
  return {{"weight", outline_.weight}, {"person", outline_.policy.person}};
}

Auditor Hider::auditor_of_release(Rows census, Job& job) const {
  return {std::move(census),
          {},
          options_of_release(outline_, options_.audit.table.cells),
          job,
          finder_in_release(outline_)};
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
  result.rows_in_view = all.rows_in_view;
  result.loss_from_k = std::min(all.loss_from_k, result.loss);
  for (std::size_t index = 0; index < subject.table.columns.size(); ++index) {
    if (std::ranges::binary_search(subject.known, index) || index == subject.sampling_weight)
      continue;
    (index == subject.person ? result.omitted_columns : result.unchanged_columns)
        .push_back(subject.column(index).name);
  }
  return result;
}

}  // namespace roughcut::distributed
