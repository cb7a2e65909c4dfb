#include "roughcut/privacy/breaches/breaches.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "roughcut/privacy/breaches/people_search.hpp"
#include "roughcut/table/filling.hpp"

namespace roughcut {
namespace {

constexpr std::size_t least_from_search = 20'000;
constexpr std::size_t starts_for_each_cause = 16;
constexpr double allowance_for_each_item = 100;
constexpr Leak::Cause causes[] = {Leak::Cause::bound, Leak::Cause::k};

void append(std::vector<Breach>& breaches, std::vector<Breach> more) {
  if (breaches.empty()) return breaches.swap(more);
  breaches.insert(breaches.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
}

std::size_t longest_row(const ItemRows& rows) {
  std::size_t longest = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) longest = std::max(longest, rows[row].size());
  return longest;
}

// The search for one cause: for k, among all rows; for the bounds, among the rows that one family
// of marks is judged on, where each of those marks is a conclusion.
struct PatternSearch {
  const ItemRows& rows;
  Query query;
  std::span<const Mark> marks;

  [[nodiscard]] std::vector<Breach> as_breaches(const RuleList& rules) const {
    std::vector<Breach> breaches;
    reserve_to_fill(breaches, rules.size());
    for (std::size_t index = 0; index < rules.size(); ++index) {
      const RuleView rule = rules[index];
      const bool is_rare = query.goal == Goal::rare;
      breaches.push_back({{rule.items.begin(), rule.items.end()},
                          is_rare ? Leak::Cause::k : Leak::Cause::bound,
                          {is_rare ? everyone : marks[rule.conclusion],
                           {is_rare ? 0 : rule.count, rule.covered}}});
    }
    return breaches;
  }

  [[nodiscard]] std::vector<Breach> first(std::size_t most, Job& job,
                                          std::size_t* allowance) const {
    RuleList found;
    const auto sink = [&](const RuleList& rules) {
      for (std::size_t at = 0; at < rules.size() && found.size() < most; ++at)
        found.push_back(rules[at]);
      return found.size() < most;
    };
    allowance != nullptr ? search_within(rows, query, *allowance, job, sink)
                         : search(rows, query, job, sink);
    return as_breaches(found);
  }
};

ItemRows rows_for_family(const Population& population, std::span<const Mark> family, Mark among) {
  const MarkSets& outcomes = population.subject->outcomes.marks;
  const auto none = static_cast<Code>(family.size());
  std::vector<std::optional<Code>> decisions(outcomes.size());
  for (std::size_t outcome = 0; outcome < outcomes.size(); ++outcome) {
    if (among != everyone && !std::ranges::binary_search(outcomes[outcome], among)) continue;
    decisions[outcome] = none;
    for (const Mark mark : outcomes[outcome]) {
      const auto found = std::ranges::lower_bound(family, mark);
      if (found != family.end() && *found == mark) decisions[outcome] = found - family.begin();
    }
  }
  const ItemRows& all = population.rows;
  ItemRows rows{.parents = all.parents, .conclusions = none};
  reserve_to_fill(rows.items, all.items.size());
  rows.starts.reserve(all.size() + 1);
  for (std::size_t row = 0; row < all.size(); ++row) {
    const std::optional<Code> decision = decisions[all.decisions[row]];
    if (!decision) continue;
    rows.items.insert(rows.items.end(), all[row].begin(), all[row].end());
    rows.end_row(all.weights[row], *decision);
  }
  return rows;
}

template <typename Find>
std::vector<Breach> of_each_family(const Population& population, const Requirements& requirements,
                                   std::size_t max_length, Job& job, Find find) {
  std::map<Code, std::vector<Mark>> families;
  for (Mark mark = 0; mark < requirements.bounds.size(); ++mark) {
    const MarkBound& bound = requirements.bounds[mark];
    if (bound.binds()) families[bound.family].push_back(mark);
  }
  std::vector<Breach> breaches;
  for (const auto& [family, marks] : families) {
    const MarkBound& bound = requirements.bounds[marks[0]];
    job.require_memory(population.rows.items.size() * sizeof(Item));
    const ItemRows rows = rows_for_family(population, marks, bound.among);
    const Query query{.goal = Goal::minimal,
                      .min_count = requirements.min_count,
                      .min_confidence = bound.max_confidence,
                      .strictly_above = true,
                      .max_length = max_length};
    if (rows.size() > 0) append(breaches, find(PatternSearch{rows, query, marks}));
  }
  return breaches;
}

}  // namespace

// A row with n items, each d levels deep on average, matches C(n, length) * d^length sets.
std::size_t affordable_length(const ItemRows& rows, const Requirements& requirements, double work) {
  // The search passes over the rows for each conclusion.
  constexpr double always_affordable = 2e7;
  const double passes = static_cast<double>(rows.size()) * rows.conclusions;
  if (rows.conclusions > 2 && passes > std::max(work / 10, always_affordable)) return 0;

  const double depth = static_cast<double>(items_with_ancestors(rows)) /
                       static_cast<double>(std::max<std::size_t>(rows.items.size(), 1));
  std::map<std::size_t, double> matches_by_size;
  for (std::size_t row = 0; row < rows.size(); ++row) ++matches_by_size[rows[row].size()];

  const std::size_t longest = std::min(requirements.max_length, longest_row(rows));
  for (std::size_t length = 1; length <= longest; ++length) {
    for (auto& [size, matches] : matches_by_size) {
      const std::size_t choices = size >= length ? size - length + 1 : 0;
      matches *= static_cast<double>(choices) * depth / static_cast<double>(length);
      work -= matches;
    }
    if (work < 0 && length > 1) return length - 1;
  }
  return requirements.max_length;
}

std::vector<Breach> first_breaches(const Population& population, const Requirements& requirements,
                                   Leak::Cause cause, std::size_t max_length, std::size_t most,
                                   Job& job, std::size_t* allowance) {
  if (cause == Leak::Cause::k) {
    const Query query{.goal = Goal::rare, .max_length = max_length, .rare_below = requirements.k};
    return PatternSearch{population.rows, query}.first(most, job, allowance);
  }
  return of_each_family(
      population, requirements, max_length, job,
      [&](const PatternSearch& family) { return family.first(most, job, allowance); });
}

std::vector<Breach> top_breaches(const Population& population, const Requirements& requirements,
                                 std::size_t max_length, std::size_t most, Job& job) {
  return of_each_family(
      population, requirements, max_length, job, [&](const PatternSearch& family) {
        return family.as_breaches(search_top(family.rows, family.query, most, job));
      });
}

std::vector<Breach> linked_breaches(const Population& population, const Suspects& suspects) {
  std::vector<Breach> breaches;
  for (const LinkedGroups& link : suspects.linked) {
    std::set<Item> items;
    for (const Code group : link.groups) {
      const std::span<const Item> own = population.rows[population.groups.first_rows[group]];
      items.insert(own.begin(), own.end());
    }
    breaches.push_back({{items.begin(), items.end()},
                        Leak::Cause::linked,
                        {link.mark, {}, link.people},
                        std::make_shared<LinkedGroups>(link)});
  }
  return breaches;
}

Breaches find_breaches(const Population& population, const Requirements& requirements,
                       Thoroughness thoroughness, Job& job) {
  const Suspects suspects = population.suspects(requirements);
  if (suspects.empty()) return {.safe = true};

  std::vector<Breach> found = linked_breaches(population, suspects);
  const std::size_t most_from_search = std::max(least_from_search, population.rows.items.size());
  const auto search_to = [&](std::size_t length, std::size_t* allowance) {
    for (const Leak::Cause cause : causes) {
      if (suspects.of(cause).empty()) continue;
      append(found, first_breaches(population, requirements, cause, length, most_from_search, job,
                                   allowance));
    }
  };
  std::size_t length = affordable_length(population.rows, requirements, thoroughness.work);
  if (length > 0) search_to(length, nullptr);
  const bool counts_people = !population.persons.empty();
  if (length < requirements.max_length || counts_people) {
    std::vector<Breach> starts;
    for (const Leak::Cause cause : causes) {
      append(starts, starts_among(population, suspects, cause, starts_for_each_cause));
    }
    append(found, widened(population, requirements, std::move(starts), job));
  }

  if (!found.empty()) {
    const bool complete =
        length == requirements.max_length && !counts_people && found.size() < most_from_search;
    return {.found = std::move(found), .complete = complete};
  }
  std::size_t* const allowance = thoroughness.allowance;
  if (counts_people) {
    double work =
        thoroughness.exhaustive ? std::numeric_limits<double>::infinity() : thoroughness.work;
    if (allowance != nullptr) work = static_cast<double>(*allowance) / allowance_for_each_item;
    Breaches breaches =
        search_people(population, requirements, suspects, starts_for_each_cause, work, job);
    if (allowance != nullptr)
      *allowance = static_cast<std::size_t>(std::max(work, 0.0) * allowance_for_each_item);
    breaches.found = widened(population, requirements, std::move(breaches.found), job);
    return breaches;
  }
  const std::size_t longest = std::min(requirements.max_length, longest_row(population.rows));
  while (found.empty() && length < longest) {
    if (!thoroughness.exhaustive) return {};
    length = std::min(longest, length + 1 + length / 2);
    search_to(length, allowance);
    if (allowance != nullptr && *allowance == 0) return {std::move(found)};
  }
  const bool safe = found.empty();
  return {std::move(found), safe};
}

}  // namespace roughcut
