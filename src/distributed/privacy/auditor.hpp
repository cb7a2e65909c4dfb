#pragma once

#include "roughcut/distributed/census.hpp"
#include "roughcut/privacy/subject.hpp"

namespace roughcut::distributed {

/// A policy, resolved against a table in parts. Every process makes its own from the same census.
/// It holds the census's rows at first, and then those of one part after another, always with the
/// whole table's values and thresholds.
class Auditor {
 public:
  Auditor(Rows census, Hierarchies hierarchies, AuditOptions options, Job& job,
          const SecretFinder& finder = {});

  /// With --person, each person's rows must all be in this part, or none.
  void load(const Rows& part);

  [[nodiscard]] Subject& subject() { return subject_; }
  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const AuditOptions& options() const { return options_; }
  [[nodiscard]] const Dataset& census() const { return census_; }

  /// The stops that the census alone decides. Call it before `load`.
  void refuse_counted_mistakes(Job& job) const;
  /// For the stop that needs whole rows: for each known column, keyed by its index, some rows that
  /// repeat a value there. A small table is dealt whole, under one key.
  Dealt rows_that_repeat(const Rows& part);
  /// Takes the joined rows of one key.
  void refuse_repeated_person(std::uint32_t key, const Rows& rows);
  /// The same two steps for the ignored columns, on parts that were read with them. A sample has
  /// all the rows of some values.
  [[nodiscard]] Dealt rows_that_repeat_ignored(const Rows& part) const;
  void refuse_ignored_person(std::uint32_t key, const Rows& rows) const;
  /// The part's people, dealt so that those whose names look alike meet in one bucket.
  [[nodiscard]] Dealt people_by_likeness(const Rows& part, std::uint32_t buckets) const;
  /// Takes the joined people of one bucket.
  void refuse_person_spelled_twice(const Rows& people);

  /// A group-by cannot tell whether two spellings of a value split a group. Call it before `load`.
  void refuse_two_spellings() const;

  /// The audit that one machine makes, from the distinct rows of all parts.
  AuditResult audit(const Rows& distinct, Job& job);

 private:
  AuditOptions options_;
  Dataset census_;
  Subject subject_;
  Codebook codebook_;
  Count all_rows_ = 0;
  /// For each column that may be a person's, and its values: the rows that have it.
  std::vector<std::vector<Count>> occurrences_;
};

}  // namespace roughcut::distributed
