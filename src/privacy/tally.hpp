#pragma once

#include <optional>
#include <span>
#include <vector>

#include "roughcut/privacy/audit_result.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// The conclusions that each person has, through any of their rows.
class People {
 public:
  People() = default;
  People(std::span<const Code> persons, std::span<const Code> decisions, Code conclusions);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const Code> conclusions_of(Code person) const {
    return std::span(conclusions_).subspan(starts_[person], starts_[person + 1] - starts_[person]);
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<Code> conclusions_;
};

/// What a policy counts in each row.
struct Outcomes {
  std::span<const Count> weights;   ///< Empty if each is 1.
  std::span<const Code> decisions;  ///< From `conclusions` up, a row has no target.
  Code conclusions = 1;
  std::span<const Code> persons;  ///< Empty without --person.
  const People* people = nullptr;
};

/// What a set of rows gives away: its most frequent conclusion, by rows and by people.
struct Exposure {
  Tally rows;
  Code rows_conclusion = 0;
  std::optional<Tally> people;
  Code people_conclusion = 0;

  [[nodiscard]] bool breaks(const Thresholds& thresholds, Leak::Cause cause) const;
  /// The conclusion that breaks the bound, if one does.
  [[nodiscard]] Code conclusion(const Thresholds& thresholds) const;
};

/// Counts one set of rows after another, each in time that follows its size.
class Tallier {
 public:
  explicit Tallier(const Outcomes& outcomes);

  void add(Row row) {
    by_rows_.cover(weight(row));
    if (outcomes_.decisions[row] < outcomes_.conclusions) {
      by_rows_.conclude(outcomes_.decisions[row], weight(row));
    }
    if (!outcomes_.persons.empty()) add_person(outcomes_.persons[row]);
  }
  /// The rows so far, or the people if those count.
  [[nodiscard]] Count covered() const {
    return outcomes_.persons.empty() ? by_rows_.covered : by_people_.covered;
  }
  /// Ends the set, and starts the next.
  Exposure finish();
  Exposure of(std::span<const Row> rows);

 private:
  struct Counter {
    std::vector<Count> counts;
    std::vector<Code> touched;
    Count covered = 0;

    void cover(Count weight) { covered += weight; }
    void conclude(Code conclusion, Count weight) {
      if (counts[conclusion] == 0) touched.push_back(conclusion);
      counts[conclusion] += weight;
    }
    Tally finish(Code& conclusion);
  };

  [[nodiscard]] Count weight(Row row) const {
    return outcomes_.weights.empty() ? 1 : outcomes_.weights[row];
  }
  void add_person(Code person);

  Outcomes outcomes_;
  Counter by_rows_;
  Counter by_people_;
  std::vector<std::uint64_t> last_set_of_person_;
  std::uint64_t set_ = 1;
};

}  // namespace roughcut
