#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/privacy/policy_file.hpp"
#include "roughcut/privacy/release_effects.hpp"
#include "roughcut/privacy/requirements.hpp"

namespace roughcut {

/// A set of conditions that breaks the policy.
struct Leak {
  enum class Cause {
    bound,  ///< It implies the target with too much confidence.
    k,      ///< It matches too few rows or people.
    /// Several rows of one person do, together. The conditions are then those of each row, and only
    /// people are counted.
    linked,
    /// The conditions name a column that shows too much: cells finer than --finest, or sampling
    /// weights that split a group. Nothing is counted.
    finest,
  };

  Cause cause = Cause::bound;
  std::string conditions;         ///< `a=1 & b=0`; empty if it holds with no condition.
  std::string spoken_conditions;  ///< `a = 1 AND b = 0`
  std::string conclusion;         ///< Empty, as the counts are 0, if the cause is k.
  std::string spoken_conclusion;
  Code secret = 0;              ///< Its place in AuditResult::secrets.
  bool among_recorded = false;  ///< The tallies leave out those whose target is blank.
  Count conclusion_rows = 0;    ///< Of all rows, those with the conclusion.
  Tally rows;
  std::optional<Tally> people;  ///< With --person.
  /// The first few rows or baskets that it exposes, counted from 1 without the header.
  std::vector<Count> first_rows;
};

/// The groups of rows that agree on all known columns, counted in rows or in people. Where each
/// value of a column is a target, a group's tally is that of its most frequent one. With --person,
/// a group fails if it does so in rows or in people.
struct GroupFigures {
  struct Shape {
    Count size = 0;
    Tally tally;
    bool fails = false;  ///< It is too small, or past this secret's bound.
    Count groups = 0;    ///< How many groups are like that.
  };

  Count groups = 0;
  Count smallest = 0;
  Tally worst;             ///< The group with the highest confidence; the largest, on a tie.
  Count rows_below_k = 0;  ///< The rows in groups that are too small.
  /// The rows with the secret, or of people with it, in groups that give it away.
  Count rows_over_bound = 0;
  std::vector<Shape> shapes;  ///< By size, then count.
};

/// How one secret stands.
struct SecretFigures {
  std::string target;  ///< In words: `hiv = yes`, or `any one value of diagnosis`.
  Fraction max_confidence{1, 1};
  bool among_recorded = false;       ///< The bound holds among the rows whose target is not blank.
  std::vector<std::string> similar;  ///< The nodes of similar values that are bounded too.

  Tally all_rows;  ///< The whole table.
  std::optional<Tally> all_people;
  GroupFigures groups;  ///< For baskets, the groups of equal baskets.
  std::optional<GroupFigures> people_groups;
  Count people_exposed_by_links = 0;  ///< By several of their rows together.
};

/// Its own figures are those of the secret that is nearest to its bound, or furthest past it. With
/// no secret, they have no target and count only sizes.
struct AuditResult : SecretFigures {
  bool safe = false;
  std::string source;
  bool baskets = false;
  Policy policy;
  Count min_count = 1;  ///< --min-support, in rows.
  std::vector<std::string> known_columns;
  std::vector<Setting> settings;  ///< The options that were in force, defaults included.
  std::vector<SecretFigures> secrets;

  /// The policy says exactly that each group meets k and the bounds. It does not for baskets, or
  /// under --min-support or --max-length, where a safe table may have groups that fail.
  bool groups_decide = true;

  /// The most general leaks, worst first: those over the bound by the rows that they expose, secret
  /// by secret; then linked rows; then those below k; then columns that are too fine. There are at
  /// most --top of each, and at least one if the data is not safe.
  std::vector<Leak> leaks;
  bool more_leaks = false;  ///< There are, or may be, others than those listed.

  std::optional<SourceComparison> comparison;  ///< From `audit_against_source`.

  /// It is safe, and truthful too if it was compared with a source.
  [[nodiscard]] bool passes() const { return safe && (!comparison || comparison->truthful); }
};

}  // namespace roughcut
