#include "roughcut/privacy/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace roughcut {

People::People(std::span<const Code> persons, std::span<const Code> decisions, Code conclusions) {
  std::vector<std::pair<Code, Code>> pairs;
  for (std::size_t row = 0; row < persons.size(); ++row) {
    if (decisions[row] < conclusions) pairs.emplace_back(persons[row], decisions[row]);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());

  starts_.resize(std::ranges::max(persons) + std::size_t{2});
  for (const auto& [person, conclusion] : pairs) {
    ++starts_[person + 1];
    conclusions_.push_back(conclusion);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

bool Exposure::breaks(const Thresholds& thresholds, Leak::Cause cause) const {
  const auto fails = [&](Tally tally) {
    return cause == Leak::Cause::k ? thresholds.too_few(tally.covered)
                                   : thresholds.too_confident(tally.count, tally.covered);
  };
  return fails(rows) || (people && fails(*people));
}

Code Exposure::conclusion(const Thresholds& thresholds) const {
  const bool by_people = people && !thresholds.too_confident(rows.count, rows.covered);
  return by_people ? people_conclusion : rows_conclusion;
}

Tallier::Tallier(const Outcomes& outcomes) : outcomes_(outcomes) {
  by_rows_.counts.resize(outcomes.conclusions);
  if (outcomes.persons.empty()) return;
  by_people_.counts.resize(outcomes.conclusions);
  last_set_of_person_.resize(outcomes.people->size());
}

void Tallier::add_person(Code person) {
  if (std::exchange(last_set_of_person_[person], set_) == set_) return;
  by_people_.cover(1);
  for (const Code conclusion : outcomes_.people->conclusions_of(person)) {
    by_people_.conclude(conclusion, 1);
  }
}

Tally Tallier::Counter::finish(Code& conclusion) {
  Tally tally{0, std::exchange(covered, 0)};
  for (const Code code : touched) {
    const Count count = std::exchange(counts[code], 0);
    if (count > tally.count || (count == tally.count && code < conclusion)) {
      tally.count = count;
      conclusion = code;
    }
  }
  touched.clear();
  return tally;
}

Exposure Tallier::finish() {
  Exposure exposure;
  exposure.rows = by_rows_.finish(exposure.rows_conclusion);
  if (!outcomes_.persons.empty()) exposure.people = by_people_.finish(exposure.people_conclusion);
  ++set_;
  return exposure;
}

Exposure Tallier::of(std::span<const Row> rows) {
  for (const Row row : rows) add(row);
  return finish();
}

}  // namespace roughcut
