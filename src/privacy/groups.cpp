#include "roughcut/privacy/groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace roughcut {

bool may_pass_bound(Tally rows, Count people_with_target, Count shared_people, Fraction bound) {
  const auto above_bound = [&](Count count, Count covered) {
    return count > 0 && Fraction{count, std::max(count, covered)} > bound;
  };
  return above_bound(rows.count, rows.covered) ||
         above_bound(people_with_target * whole_person, shared_people);
}

Groups::Groups(std::span<const Code> of_row, std::size_t groups, const Outcomes& outcomes)
    : rows_(groups) {
  if (outcomes.conclusions == 1 && outcomes.persons.empty()) {
    for (Row row = 0; row < of_row.size(); ++row) {
      const Count weight = outcomes.weights.empty() ? 1 : outcomes.weights[row];
      rows_[of_row[row]].covered += weight;
      rows_[of_row[row]].count += outcomes.decisions[row] == 0 ? weight : 0;
    }
    return;
  }

  std::vector<Row> starts(groups + 2);
  for (const Code group : of_row) ++starts[group + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Row> rows(of_row.size());
  for (Row row = 0; row < rows.size(); ++row) rows[starts[of_row[row] + 1]++] = row;

  Tallier tallier(outcomes);
  for (std::size_t group = 0; group < groups; ++group) {
    const Exposure exposure =
        tallier.of(std::span(rows).subspan(starts[group], starts[group + 1] - starts[group]));
    rows_[group] = exposure.rows;
    if (exposure.people) people_.push_back(*exposure.people);
  }
  if (!people_.empty()) share_out_people(rows, starts, outcomes);
}

void Groups::share_out_people(std::span<const Row> rows, std::span<const Row> starts,
                              const Outcomes& outcomes) {
  const auto for_each_membership = [&](auto&& visit) {
    std::vector<std::size_t> last_group(outcomes.people->size(), rows_.size());
    for (std::size_t group = 0; group < rows_.size(); ++group) {
      for (Row place = starts[group]; place < starts[group + 1]; ++place) {
        const Code person = outcomes.persons[rows[place]];
        if (std::exchange(last_group[person], group) != group) visit(group, person);
      }
    }
  };
  std::vector<Count> memberships(outcomes.people->size());
  for_each_membership([&](std::size_t, Code person) { ++memberships[person]; });
  shared_people_.resize(rows_.size());
  for_each_membership([&](std::size_t group, Code person) {
    shared_people_[group] += whole_person / memberships[person];
  });
}

Suspects Groups::suspects(const Thresholds& thresholds) const {
  const std::vector<Tally>& sizes = people_.empty() ? rows_ : people_;
  Suspects suspects;
  for (Code group = 0; group < rows_.size(); ++group) {
    if (thresholds.too_few(sizes[group].covered)) suspects.too_small.push_back(group);
    if (may_pass_bound(rows_[group], people_.empty() ? 0 : people_[group].count,
                       people_.empty() ? 0 : shared_people_[group], thresholds.max_confidence)) {
      suspects.too_confident.push_back(group);
    }
  }
  return suspects;
}

GroupFigures Groups::figures(const Thresholds& thresholds, bool in_people) const {
  GroupShapes shapes;
  for (const Tally& tally : in_people ? people_ : rows_) {
    if (tally.covered > 0) ++shapes[{tally.covered, tally.count}];
  }
  return figures_of(shapes, thresholds);
}

GroupFigures figures_of(const GroupShapes& shapes, const Thresholds& thresholds) {
  GroupFigures figures;
  for (const auto& [shape, groups] : shapes) {
    const Tally tally{shape.second, shape.first};
    if (figures.shapes.empty()) figures.smallest = tally.covered;
    figures.shapes.push_back({tally, groups});
    figures.groups += groups;
    if (tally.confidence() >= figures.worst.confidence()) figures.worst = tally;
    if (thresholds.too_few(tally.covered)) figures.rows_below_k += groups * tally.covered;
    if (thresholds.too_confident(tally.count, tally.covered)) {
      figures.rows_over_bound += groups * tally.count;
    }
  }
  return figures;
}

}  // namespace roughcut
