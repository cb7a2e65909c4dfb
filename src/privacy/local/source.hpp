#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/private_seed.hpp"
#include "roughcut/privacy/local/problem.hpp"

namespace roughcut::local {

using RowSet = std::vector<RowShare>;

RowSet rows_in(std::span<const RowSet> sets);

inline constexpr Code nobody = std::numeric_limits<Code>::max();

/// The problem, with what every step needs to know of its rows and columns.
class Source {
 public:
  Source(const GroupingProblem& problem, Job& job);

  [[nodiscard]] const GroupingProblem& problem() const { return problem_; }
  [[nodiscard]] const MarkedRows& rows() const { return problem_.rows; }
  [[nodiscard]] const Requirements& requirements() const { return problem_.requirements; }
  [[nodiscard]] const GroupCounts& all_rows() const { return all_rows_; }
  [[nodiscard]] const GroupCounts& whole_table() const {
    return problem_.whole_table ? *problem_.whole_table : all_rows_;
  }
  [[nodiscard]] bool has_people() const { return !rows().persons.empty(); }
  /// The row's person, if they have more than one row; otherwise `nobody`.
  [[nodiscard]] Code repeated_person(Row row) const {
    return has_people() && rows_of_person_[rows().persons[row]] > 1 ? rows().persons[row] : nobody;
  }
  /// Whether the row has a mark with a bound.
  [[nodiscard]] bool has_secret(Row row) const { return secret_outcomes_[rows().outcomes[row]]; }
  [[nodiscard]] Count rows_with_secret() const { return rows_with_secret_; }

  /// A hash of the row's known cells, but for those in columns that hold secrets.
  [[nodiscard]] std::uint64_t blind_hash(Row row) const { return blind_hashes_[row]; }
  /// The same, with those.
  [[nodiscard]] std::uint64_t known_hash(Row row) const {
    return with_secret_columns(blind_hash(row), row);
  }
  [[nodiscard]] std::uint64_t with_secret_columns(std::uint64_t hash, Row row) const {
    for (const std::span<const Code> codes : secret_columns_) hash = scramble(hash, codes[row]);
    return hash;
  }
  /// A hash of all that the row holds.
  [[nodiscard]] std::uint64_t full_hash(Row row) const { return full_hashes_[row]; }
  [[nodiscard]] const Seed& seed() const { return seed_; }
  /// The value's place in a depth-first walk of its taxonomy, or by size in a column of means.
  [[nodiscard]] Code rank(std::size_t column, Row row) const {
    return ranks_[column][problem_.columns[column].codes[row]];
  }

  /// Each thread has its own `worker`.
  [[nodiscard]] GroupCounter& counter(std::size_t worker) const;
  const GroupCounts& counts_of(std::span<const RowShare> shares, std::size_t worker) const;

 private:
  void hash_rows(Job& job);

  const GroupingProblem& problem_;
  mutable std::vector<std::optional<GroupCounter>> counters_;
  GroupCounts all_rows_;
  std::vector<Count> rows_of_person_;
  std::vector<bool> secret_outcomes_;
  Count rows_with_secret_ = 0;
  std::vector<std::uint64_t> blind_hashes_;
  std::vector<std::uint64_t> full_hashes_;
  std::vector<std::span<const Code>> secret_columns_;
  Seed seed_;
  std::vector<std::vector<Code>> ranks_;
};

}  // namespace roughcut::local
