#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "roughcut/job/fraction.hpp"
#include "roughcut/table/sheet.hpp"

/// The one definition of safety, on which the audit, both optimizers, plans and Spark stand.
///
/// A *mark* is something that a row has or lacks: a secret, one value of a secret column, a node of
/// similar values, or "records a value in that secret's columns". A row may have several. A person
/// has the marks of all their rows, wherever those are. A set of rows has two sets of *counts*, one
/// of its rows and one of its people: how many there are, and how many have each mark. It is safe
/// if both meet every requirement:
///
///     size == 0  or  size >= k
///     count(mark) <= max_confidence(mark) * count(among(mark))      for each mark
///
/// Counts of rows add up, so safe groups make a safe union. Counts of people do not, since a person
/// may be in two groups; linked_groups.hpp has the one requirement that spans groups.
namespace roughcut {

using Mark = Code;
/// In place of a mark: all rows, or all people.
inline constexpr Mark everyone = std::numeric_limits<Mark>::max();

/// `count` of `covered` rows, or people, have the target.
struct Tally {
  Count count = 0;
  Count covered = 0;

  [[nodiscard]] Fraction confidence() const { return {count, covered > 0 ? covered : 1}; }
};

/// The requirement on one mark.
struct MarkBound {
  Fraction max_confidence{1, 1};
  Mark among = everyone;  ///< Whoever has the mark has this one too.
  Code secret = 0;        ///< Its place in the policy.
  /// Marks of one family have the same bound, and no row has two of them.
  Code family = 0;
  bool is_secret = true;  ///< Otherwise it only serves as another's `among`, and has no bound.

  [[nodiscard]] bool binds() const { return max_confidence < Fraction{1, 1}; }
};

/// How many rows there are, or people, and how many have each mark.
struct Counts {
  struct Marked {
    Mark mark = 0;
    Count count = 0;
  };

  Count size = 0;
  std::vector<Marked> marked;  ///< By mark, and none is 0.

  [[nodiscard]] Count of(Mark mark) const {
    if (mark == everyone) return size;
    const auto found = std::ranges::lower_bound(marked, mark, {}, &Marked::mark);
    return found != marked.end() && found->mark == mark ? found->count : 0;
  }
  /// Adds that many with these marks, or takes them away if `amount` is negative.
  void add(std::span<const Mark> marks, Count amount);
  void add(const Counts& other, Count times = 1);
};

/// A policy in numbers, for data of a known size.
struct Requirements {
  Count k = 1;
  std::vector<MarkBound> bounds;  ///< For each mark.
  /// With either of these, sets of conditions are judged and not groups. Only the audit and the
  /// global optimizer meet them.
  Count min_count = 1;
  std::size_t max_length = std::numeric_limits<std::size_t>::max();

  [[nodiscard]] bool too_few(Count size) const { return size > 0 && size < k; }
  /// `tally.covered` is the count of the bound's `among`.
  [[nodiscard]] bool too_confident(Mark mark, Tally tally) const {
    return tally.count >= min_count && tally.confidence() > bounds[mark].max_confidence;
  }
  [[nodiscard]] Tally tally(const Counts& counts, Mark mark) const {
    return {counts.of(mark), counts.of(bounds[mark].among)};
  }
  [[nodiscard]] bool within_bounds(const Counts& counts) const;

  /// Whether the groups of equal rows are what is judged, and not sets of conditions.
  [[nodiscard]] bool judge_groups() const { return min_count == 1 && !limits_length(); }
  [[nodiscard]] bool limits_length() const {
    return max_length < std::numeric_limits<std::size_t>::max();
  }
  /// Whether anything but k is required.
  [[nodiscard]] bool any_bound() const { return std::ranges::any_of(bounds, &MarkBound::binds); }
  /// The same with every bound lifted.
  [[nodiscard]] Requirements only_k() const;
};

}  // namespace roughcut
