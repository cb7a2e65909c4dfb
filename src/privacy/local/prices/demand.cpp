#include "roughcut/privacy/local/prices/demand.hpp"

#include <limits>
#include <numeric>
#include <optional>

namespace roughcut::local {
namespace {

const Counts& people_or_rows(const GroupCounts& counts) {
  return counts.people ? *counts.people : counts.rows;
}

/// The mark that is nearest to its bound.
std::optional<Mark> tightest_mark(const Counts& counts, const Requirements& requirements) {
  std::optional<Mark> tightest;
  double most = 0;
  for (const auto [mark, count] : counts.marked) {
    const MarkBound& bound = requirements.bounds[mark];
    const double fill =
        requirements.tally(counts, mark).confidence().value() / bound.max_confidence.value();
    if (!bound.binds() || fill <= most) continue;
    most = fill;
    tightest = mark;
  }
  return tightest;
}

std::vector<double> shares_of_cost(const Units& units, const Groups& groups) {
  constexpr std::size_t sample = 500;
  std::vector<double> shares(units.columns());
  for (std::size_t at = 0; at < groups.size(); at += groups.size() / sample + 1) {
    for (std::size_t column = 0; column < shares.size(); ++column)
      shares[column] += units.cost(groups[at], column);
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares)
    share = total > 0 ? share / total : 1 / static_cast<double>(shares.size());
  return shares;
}

}  // namespace

PricingProblem::PricingProblem(const Units& all_units, const Groups& start)
    : units(all_units),
      rule{.k = units.requirements().k},
      column_shares(shares_of_cost(units, start)) {
  // In the order of the groups, which keeps similar units together for the cache.
  constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> demand_of(units.size(), absent);
  Group members;
  std::vector<double> paid;
  for (const Group& group : start) {
    double rows = 0;
    for (const auto [unit, copies] : group)
      rows += units.rows_each(unit) * static_cast<double>(copies);
    const double per_row = units.cost(group) / rows;
    for (const auto [unit, copies] : group) {
      if (demand_of[unit] == absent) {
        demand_of[unit] = static_cast<std::uint32_t>(members.size());
        members.push_back({unit, 0});
        paid.push_back(0);
      }
      members[demand_of[unit]].copies += copies;
      paid[demand_of[unit]] += per_row * units.rows_each(unit) * static_cast<double>(copies);
    }
  }
  for (std::size_t at = 0; at < members.size(); ++at) {
    paid[at] /= static_cast<double>(members[at].copies);
    typical_cost += paid[at] / static_cast<double>(members.size());
  }

  const Counts all = people_or_rows(units.counts(members));
  const std::optional<Mark> mark = tightest_mark(all, units.requirements());
  if (mark) {
    rule.bound = units.requirements().bounds[*mark].max_confidence;
    share_diluting = Fraction{rule.size_for(all.of(*mark)), all.size}.value();
  }
  // First prices are on the low side, where the search for candidates is short.
  constexpr double low_share = 0.3;
  const double marked_share = low_share + 0.15 * static_cast<double>(rule.size_for(1) - rule.k);
  for (std::size_t at = 0; at < members.size(); ++at) {
    const Unit unit = members[at].unit;
    const bool marked = mark && people_or_rows(units.counts(unit)).of(*mark) > 0;
    const double price = low_share + (marked ? marked_share : low_share) * paid[at] / typical_cost;
    unit_of.push_back(unit);
    demands.push_back({static_cast<float>(price), static_cast<std::uint32_t>(members[at].copies),
                       units.person(unit), marked});
  }
}

}  // namespace roughcut::local
