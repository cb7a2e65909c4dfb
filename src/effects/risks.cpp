#include "roughcut/effects/risks.hpp"

#include <algorithm>
#include <cmath>

#include "roughcut/effects/pairing.hpp"
#include "roughcut/privacy/members.hpp"
#include "roughcut/table/classes.hpp"

namespace roughcut {
namespace {

/// Calls `visit` with the rows and the counts of each group that agrees on the known columns and on
/// the `others`.
template <typename Visit>
void visit_groups(const Subject& subject, std::span<const std::size_t> others, Visit visit) {
  std::vector<std::span<const Code>> columns = subject.known_codes();
  for (const std::size_t index : others) columns.emplace_back(subject.source_column(index).codes);
  const Classes groups = classes_of(columns, subject.table.rows);
  const Members members(groups.of_row, groups.size());
  GroupCounter counter(subject.marked_rows(), subject.requirements);
  for (Code group = 0; group < groups.size(); ++group)
    visit(members[group], counter.of(members[group]));
}

double individual_risk(double sample, double population) {
  const double share = sample / population;
  // Near a whole population the first two formulas lose their digits, and all tend to this.
  if (share > 1 - 1e-6) return 1 / sample;
  const double odds = share / (1 - share);
  if (sample == 1) return -odds * std::log(share);
  if (sample == 2) return odds + odds * odds * std::log(share);
  return share / (sample - (1 - share));
}

/// Counts people, each once, or else rows by their weights.
class Headcount {
 public:
  explicit Headcount(const Subject& subject)
      : rows_(subject.marked_rows()), counted_(subject.marks_of_person.size()) {}

  void add(Row row) {
    if (rows_.persons.empty()) {
      count_ += rows_.weight(row);
    } else if (!counted_[rows_.persons[row]]) {
      counted_[rows_.persons[row]] = true;
      ++count_;
    }
  }
  [[nodiscard]] Count count() const { return count_; }

 private:
  MarkedRows rows_;
  std::vector<bool> counted_;
  Count count_ = 0;
};

Count people_exposed(const Subject& release, std::size_t secret) {
  // A column that holds the secret itself would tell it to anyone.
  const std::vector<std::size_t>& own = release.secrets[secret].target.columns;
  std::vector<std::size_t> others;
  for (std::size_t index = 0; index < release.table.columns.size(); ++index) {
    const bool is_as_is =
        std::ranges::count(release.kept, index) > 0 || release.holds_secret(index);
    if (is_as_is && std::ranges::count(own, index) == 0) others.push_back(index);
  }
  if (others.empty()) return 0;
  const Requirements& requirements = release.requirements;
  const MarkedRows marked = release.marked_rows();
  Headcount exposed(release);
  visit_groups(release, others, [&](std::span<const Row> rows, const GroupCounts& counts) {
    const auto is_given_away = [&](Mark mark) {
      const auto is_past = [&](const Counts& among) {
        return requirements.too_confident(mark, requirements.tally(among, mark));
      };
      return requirements.bounds[mark].secret == secret &&
             (is_past(counts.rows) || (counts.people && is_past(*counts.people)));
    };
    for (const Row row : rows) {
      if (std::ranges::any_of(
              marked.persons.empty() ? marked.marks(row) : (*marked.of_person)[marked.persons[row]],
              is_given_away))
        exposed.add(row);
    }
  });
  return exposed.count();
}

}  // namespace

Risks risks_of(const Subject& subject) {
  Risks risks;
  const auto all_rows = static_cast<double>(subject.table.total_weight);
  double groups = 0;
  double population = 0;
  visit_groups(subject, {}, [&](std::span<const Row> members, const GroupCounts& counts) {
    const auto rows = static_cast<double>(counts.rows.size);
    const auto people = static_cast<double>(counts.size());
    double weight = 0;
    for (const Row row : members) weight += population_weight(subject, row);
    const double stood_for = std::max(people, weight * people / rows);
    risks.prosecutor.highest = std::max(risks.prosecutor.highest, 1 / people);
    risks.prosecutor.mean += rows / people;
    risks.journalist.highest = std::max(risks.journalist.highest, 1 / stood_for);
    risks.marketer += rows / stood_for;
    risks.expected_reidentifications += rows * individual_risk(people, stood_for);
    groups += 1;
    population += stood_for;
  });
  risks.prosecutor.mean /= all_rows;
  risks.marketer /= all_rows;
  risks.journalist.mean = std::max(groups / population, risks.marketer);
  return risks;
}

KeptExposure exposure_if_kept_known(const Subject& release) {
  KeptExposure exposure;
  for (const std::size_t index : release.kept)
    exposure.columns.push_back(release.column(index).name);
  Headcount alone(release);
  Headcount too_few(release);
  visit_groups(release, release.kept, [&](std::span<const Row> rows, const GroupCounts& counts) {
    for (const Row row : rows) {
      if (counts.size() == 1) alone.add(row);
      if (release.requirements.too_few(counts.size())) too_few.add(row);
    }
  });
  exposure.singled_out = alone.count();
  exposure.below_k = too_few.count();
  for (std::size_t secret = 0; secret < release.secrets.size(); ++secret)
    exposure.learned.push_back({release.secrets[secret].text(), people_exposed(release, secret)});
  return exposure;
}

}  // namespace roughcut
