#include "roughcut/privacy/local/blind.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "roughcut/privacy/local/descent.hpp"
#include "roughcut/privacy/local/dilute.hpp"
#include "roughcut/privacy/local/people.hpp"
#include "roughcut/privacy/local/trim.hpp"

namespace roughcut::local {
namespace {

View blind_view(const Source& source, Count size) {
  // Which rows of a class fill up another cluster is drawn by the private seed. A reader who
  // could work that out would see that the secret was not among them, and so is the odd row's.
  return {.size = size, .splits_classes = source.seed().is_private};
}

/// The share of the effort that a stage's clusters get. On those that are freed it is lost, if they
/// are grouped afresh. Those that are kept are large and often of rare rows, and so are worth more
/// than their share.
double worth_of(const Stage& stage) {
  constexpr double weight_of_kept = 14;
  return std::min(weight_of_kept * stage.share_kept, 1.0);
}

/// Whether blind clusters are as good as any groups: of k rows, with every column in view and all
/// the effort.
bool clusters_can_stand(const Source& source, const Stage& stage) {
  return stage.size == source.requirements().k && worth_of(stage) == 1 &&
         source.seed().is_private && !source.has_people() &&
         std::ranges::none_of(source.problem().columns, &GroupingColumn::holds_secrets);
}

}  // namespace

BlindGrouping::BlindGrouping(const Source& source)
    : source_(source), stages_(plan_stages(source)) {}

RowGroups BlindGrouping::run(RowSet rows, Search& search, double effort,
                             const Deadline& deadline) const {
  const MarkedRows& marked = source_.rows();
  Verdicts verdicts;
  const auto asks_about = [&](const Stage& stage) {
    return [&, secrets = stage.secrets](Row row) {
      const auto marks =
          source_.has_people() ? (*marked.of_person)[marked.persons[row]] : marked.marks(row);
      return (secrets_of(marks, source_.requirements()) & secrets) != 0;
    };
  };
  const auto hide = [&](const Stage& stage, std::span<const RowSet> people, RowSet loose,
                        double share_of_time) {
    const Units units(source_, blind_view(source_, stage.size), people, std::move(loose),
                      search.worker());
    const double worth = worth_of(stage);
    const ClusterTree tree(units, search, effort * worth,
                           deadline.share(share_of_time * (0.3 + 0.7 * worth)));
    descend(tree, stage, asks_about(stage), source_, search.worker(), verdicts);
  };

  RowSet linkable;
  if (source_.has_people() && !stages_.empty()) {
    linkable = take_linkable_people(source_, rows, stages_[0].size);
    // Too few to hide among each other. Their rows part, and count as in view.
    if (!rows.empty() && source_.counts_of(linkable, search.worker()).size() < stages_[0].size) {
      for (const RowShare& share : std::exchange(linkable, {})) {
        if (source_.has_secret(share.row)) verdicts.rows_in_view += share.weight;
        rows.push_back(share);
      }
    }
  }
  for (const Stage& stage : stages_) {
    if (std::ranges::none_of(linkable, asks_about(stage), &RowShare::row)) continue;
    const auto bands = people_in_bands(source_, std::move(linkable), stage.size);
    for (const std::vector<RowSet>& band : bands) {
      hide(stage, band, {}, 0.2 / static_cast<double>(bands.size()));
    }
    linkable = rows_in(std::exchange(verdicts.freed, {}));
  }
  std::vector<RowSet> tied = take_repeated_secrets(source_, verdicts.loose);
  // A reader can tell that those who were freed have no secret, so they are no cover for others.
  std::ranges::copy(linkable, std::back_inserter(verdicts.loose));

  for (const Stage& stage : stages_) {
    auto rows_left = static_cast<double>(rows.size());
    std::vector<RowSet> strata = by_recorded(source_, stage, rows);
    bool all_stand = strata.size() == 1 && clusters_can_stand(source_, stage);
    for (RowSet& alike : strata) {
      const double share = static_cast<double>(alike.size()) / rows_left;
      rows_left -= static_cast<double>(alike.size());
      if (std::ranges::none_of(alike, asks_about(stage), &RowShare::row)) {
        verdicts.freed.push_back(std::move(alike));
        all_stand = false;
      } else {
        hide(stage, {}, std::move(alike), 0.6 * share);
      }
    }
    all_stand &= verdicts.rows_in_view == 0 && verdicts.loose.empty();
    if (all_stand) std::ranges::move(std::exchange(verdicts.freed, {}), std::back_inserter(tied));
    rows = rows_in(std::exchange(verdicts.freed, {}));
    for (RowSet& cluster : std::exchange(verdicts.smallest, {})) {
      // A reader can tell that the surplus has no secret, so it would be no cover in a later stage.
      if (!all_stand) {
        std::ranges::copy(take_surplus(source_, cluster, stage.size, search.worker()),
                          std::back_inserter(verdicts.loose));
      }
      verdicts.whole.push_back(std::move(cluster));
    }
  }

  std::ranges::move(verdicts.whole, std::back_inserter(tied));
  std::ranges::copy(verdicts.loose, std::back_inserter(rows));
  std::vector<RowSet> groups =
      dilute(source_, std::move(tied), std::move(rows), search, effort, deadline.share(1));
  return {std::move(groups), verdicts.rows_in_view};
}

}  // namespace roughcut::local
