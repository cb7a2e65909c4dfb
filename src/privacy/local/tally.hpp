#pragma once

#include <span>
#include <vector>

#include "roughcut/job/fraction.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut::local {

/// How many rows and people have one bounded decision.
struct Mark {
  Code decision = 0;
  Count rows = 0;
  Count people = 0;
};

/// What some copies of a unit bring to a group. Each copy is one person.
struct Load {
  Count copies = 0;
  Count rows_each = 0;
  std::span<const Mark> marks_each;

  [[nodiscard]] Count rows() const { return copies * rows_each; }
  [[nodiscard]] Mark mark(Code decision) const {
    for (const Mark& each : marks_each) {
      if (each.decision == decision) return {decision, each.rows * copies, copies};
    }
    return {decision};
  }
};

/// The counts by which a group is judged.
struct Tally {
  Count rows = 0;
  Count people = 0;
  std::vector<Mark> marks;  ///< By decision, and none is empty.

  void add(const Load& load) { change(load, load.copies); }
  void remove(const Load& load) { change(load, -load.copies); }
  [[nodiscard]] Mark mark(Code decision) const;

 private:
  void change(const Load& load, Count copies);
};

/// What every group must meet. All that makes a release safe is decided here, in whole numbers.
struct Limits {
  Count k = 1;
  Fraction bound{1, 1};

  [[nodiscard]] bool within_bound(const Mark& mark, Count rows, Count people) const {
    return Fraction{mark.rows, rows} <= bound && Fraction{mark.people, people} <= bound;
  }
  /// Whether the group meets them once `out` has left it and `in` has joined. An empty one does.
  [[nodiscard]] bool met_by(const Tally& tally, const Load& out = {}, const Load& in = {}) const;
  /// The size that a group needs, to hold `marked` rows or people of one decision.
  [[nodiscard]] Count size_for(Count marked) const;
};

}  // namespace roughcut::local
