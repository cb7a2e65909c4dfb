#include "roughcut/privacy/breaches/breaches.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "roughcut/privacy/breaches/people_search.hpp"

namespace roughcut {
namespace {

constexpr std::size_t least_from_search = 20'000;
constexpr std::size_t starts_for_each_cause = 16;
constexpr Leak::Cause causes[] = {Leak::Cause::bound, Leak::Cause::k};

void append(std::vector<Breach>& breaches, std::vector<Breach> more) {
  std::ranges::move(more, std::back_inserter(breaches));
}

std::size_t longest_row(const ItemRows& rows) {
  std::size_t longest = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) longest = std::max(longest, rows[row].size());
  return longest;
}

}  // namespace

Query breach_query(const Thresholds& thresholds, Leak::Cause cause, std::size_t max_length) {
  if (cause == Leak::Cause::k) {
    return {.goal = Goal::rare, .max_length = max_length, .rare_below = thresholds.k};
  }
  return {.goal = Goal::minimal,
          .min_count = thresholds.min_count,
          .min_confidence = thresholds.max_confidence,
          .strictly_above = true,
          .max_length = max_length};
}

// A row with n items, each d levels deep on average, matches C(n, length) * d^length sets.
std::size_t affordable_length(const ItemRows& rows, const Thresholds& thresholds, double work) {
  // The search passes over the rows for each conclusion.
  constexpr double always_affordable = 2e7;
  const double passes = static_cast<double>(rows.size()) * rows.conclusions;
  if (rows.conclusions > 2 && passes > std::max(work / 10, always_affordable)) return 0;

  std::vector<std::uint32_t> depths(rows.parents.size());
  for (Item item = 0; item < depths.size(); ++item) {
    depths[item] = rows.parents[item] == no_item ? 1 : depths[rows.parents[item]] + 1;
  }
  Count levels = 0;
  for (const Item item : rows.items) levels += depths[item];
  const double depth = static_cast<double>(levels) /
                       static_cast<double>(std::max<std::size_t>(rows.items.size(), 1));
  std::map<std::size_t, double> matches_by_size;
  for (std::size_t row = 0; row < rows.size(); ++row) ++matches_by_size[rows[row].size()];

  const std::size_t longest = std::min(thresholds.max_length, longest_row(rows));
  for (std::size_t length = 1; length <= longest; ++length) {
    for (auto& [size, matches] : matches_by_size) {
      const std::size_t choices = size >= length ? size - length + 1 : 0;
      matches *= static_cast<double>(choices) * depth / static_cast<double>(length);
      work -= matches;
    }
    if (work < 0 && length > 1) return length - 1;
  }
  return thresholds.max_length;
}

Breach breach_of(const RuleView& rule, Leak::Cause cause) {
  return {
      {rule.items.begin(), rule.items.end()}, cause, {{rule.count, rule.covered}, rule.conclusion}};
}

std::vector<Breach> search_breaches(const ItemRows& rows, const Query& query, std::size_t most,
                                    Job& job) {
  const Leak::Cause cause = query.goal == Goal::rare ? Leak::Cause::k : Leak::Cause::bound;
  std::vector<Breach> breaches;
  search(rows, query, job, [&](const RuleList& rules) {
    for (std::size_t index = 0; index < rules.size() && breaches.size() < most; ++index) {
      breaches.push_back(breach_of(rules[index], cause));
    }
    return breaches.size() < most;
  });
  return breaches;
}

Breaches find_breaches(const Population& population, const Thresholds& thresholds,
                       Thoroughness thoroughness, Job& job) {
  const Suspects suspects = population.suspects(thresholds);
  if (suspects.empty()) return {.safe = true};

  std::vector<Breach> found;
  const std::size_t most_from_search = std::max(least_from_search, population.rows.items.size());
  const auto search_to = [&](std::size_t length) {
    for (const Leak::Cause cause : causes) {
      if (suspects.of(cause).empty()) continue;
      append(found, search_breaches(population.rows, breach_query(thresholds, cause, length),
                                    most_from_search, job));
    }
  };
  std::size_t length = affordable_length(population.rows, thresholds, thoroughness.work);
  if (length > 0 || thresholds.max_length == 0) search_to(length);
  const bool counts_people = !population.persons.empty();
  if (length < thresholds.max_length || counts_people) {
    std::vector<Breach> starts;
    for (const Leak::Cause cause : causes) {
      append(starts, starts_among(population, suspects, cause, starts_for_each_cause));
    }
    append(found, widened(population, thresholds, std::move(starts), job));
  }

  if (!found.empty()) {
    const bool complete =
        length == thresholds.max_length && !counts_people && found.size() < most_from_search;
    return {.found = std::move(found), .complete = complete};
  }
  if (counts_people) {
    const double work =
        thoroughness.exhaustive ? std::numeric_limits<double>::infinity() : thoroughness.work;
    Breaches breaches =
        search_people(population, thresholds, suspects, starts_for_each_cause, work, job);
    breaches.found = widened(population, thresholds, std::move(breaches.found), job);
    return breaches;
  }
  const std::size_t longest = std::min(thresholds.max_length, longest_row(population.rows));
  while (found.empty() && length < longest) {
    if (!thoroughness.exhaustive) return {};
    length = std::min(longest, length + 1 + length / 2);
    search_to(length);
  }
  const bool safe = found.empty();
  return {std::move(found), safe};
}

}  // namespace roughcut
