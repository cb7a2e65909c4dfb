#include "roughcut/privacy/local/mending.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/linked_groups.hpp"
#include "roughcut/privacy/local/dilute.hpp"
#include "roughcut/privacy/local/labelling.hpp"
#include "roughcut/privacy/local/people.hpp"

namespace roughcut::local {
namespace {

/// Joins the groups that would be released alike.
std::vector<RowSet> as_released(const Source& source, const std::vector<RowSet>& groups, Job& job) {
  const Grouping labelled = label_groups(source.problem(), groups, job);
  std::vector<std::uint64_t> labels(groups.size());
  for (std::size_t column = 0; column < labelled.nodes.size(); ++column) {
    const std::vector<double>& means = labelled.means[column];
    for (std::size_t at = 0; at < groups.size(); ++at) {
      labels[at] = scramble(labels[at], means.empty() ? labelled.nodes[column][at]
                                                      : std::bit_cast<std::uint64_t>(means[at]));
    }
  }
  std::unordered_map<std::uint64_t, std::size_t> places;
  std::vector<RowSet> joined;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    const auto [place, is_new] = places.try_emplace(labels[at], joined.size());
    if (is_new) joined.emplace_back();
    std::ranges::copy(groups[at], std::back_inserter(joined[place->second]));
  }
  return joined;
}

std::vector<LinkedGroups> links_among(const Source& source, const std::vector<RowSet>& groups) {
  std::vector<Code> group_of_row(source.rows().size());
  for (Code group = 0; group < groups.size(); ++group) {
    for (const RowShare& share : groups[group]) group_of_row[share.row] = group;
  }
  return unsafe_links(source.rows(), group_of_row, groups.size(), source.requirements());
}

/// Dissolves the linked groups, and returns their rows. Rows with a secret are added to `groups`,
/// tied, if their person is linked or had several in one group.
RowSet dissolve_linked(const Source& source, std::span<const LinkedGroups> links,
                       std::vector<RowSet>& groups, Count& rows_in_view) {
  std::vector<bool> is_linked(source.rows().of_person->size());
  for (const LinkedGroups& link : links) is_linked[link.person] = true;
  RowSet loose;
  RowSet of_linked;
  for (const LinkedGroups& link : links) {
    for (const Code group : link.groups) {
      RowSet rows;
      for (const RowShare& share : std::exchange(groups[group], {})) {
        const bool has_secret = source.has_secret(share.row);
        if (has_secret) rows_in_view += share.weight;
        (has_secret && is_linked[source.rows().persons[share.row]] ? of_linked : rows)
            .push_back(share);
      }
      std::ranges::move(take_repeated_secrets(source, rows), std::back_inserter(groups));
      std::ranges::copy(rows, std::back_inserter(loose));
    }
  }
  std::ranges::move(take_repeated_secrets(source, of_linked), std::back_inserter(groups));
  std::ranges::copy(of_linked, std::back_inserter(loose));
  return loose;
}

void join_linked(std::span<const LinkedGroups> links, std::vector<RowSet>& groups) {
  for (const LinkedGroups& link : links) {
    RowSet joined;
    for (const Code group : link.groups) {
      std::ranges::copy(std::exchange(groups[group], {}), std::back_inserter(joined));
    }
    groups.push_back(std::move(joined));
  }
}

}  // namespace

void mend_for_people(const Source& source, RowGroups& found, double effort,
                     const Deadline& deadline, Job& job) {
  // After these, groups are only joined, which must end.
  constexpr int rounds_of_regrouping = 6;
  constexpr double share_of_effort = 0.05;
  for (int round = 0;; ++round) {
    job.check_all_but_time();
    std::vector<RowSet> groups = as_released(source, found.groups, job);
    const std::vector<LinkedGroups> links = links_among(source, groups);
    const bool each_is_safe = std::ranges::all_of(groups, [&](const RowSet& group) {
      return source.counts_of(group, 0).meet(source.requirements());
    });
    if (links.empty() && each_is_safe) return;
    RowSet loose;
    if (round < rounds_of_regrouping && !deadline.passed()) {
      loose = dissolve_linked(source, links, groups, found.rows_in_view);
    } else {
      join_linked(links, groups);
    }
    std::erase_if(groups, [](const RowSet& group) { return group.empty(); });
    Search search(0, job);
    found.groups = dilute(source, std::move(groups), std::move(loose), search,
                          effort * share_of_effort, deadline.share(0.5));
  }
}

}  // namespace roughcut::local
