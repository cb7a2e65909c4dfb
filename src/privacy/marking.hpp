#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/marked_rows.hpp"
#include "roughcut/privacy/marks/mark_table.hpp"

namespace roughcut {

/// Each row's outcome, and each outcome's marks, as in MarkedRows.
struct Outcomes {
  std::vector<Code> of_row;
  MarkSets marks;
};

/// Turns secrets into marks, with a bound for each, by the requirements in marks/. Only each
/// column's counts decide this, so it serves for any part of the table.
class Marking {
 public:
  Marking() = default;
  Marking(std::span<const SecretTarget> secrets, const Table& table, BlankTarget blank_target);
  /// For baskets, whose items stand for column 0.
  explicit Marking(std::span<const SecretTarget> secrets);

  [[nodiscard]] const std::vector<MarkBound>& bounds() const { return marks_.bounds; }
  /// What each mark says of a row. It has no parts if the mark is no secret.
  [[nodiscard]] const std::vector<Target::Conclusion>& conclusions() const {
    return marks_.conclusions;
  }
  [[nodiscard]] const std::vector<Mark>& similar_marks() const { return marks_.similar_marks; }
  /// For each value of the column, whether it is a secret; null if no secret is sought there.
  [[nodiscard]] const std::vector<bool>* secret_values(std::size_t index) const;

  [[nodiscard]] Outcomes outcomes(const Table& table) const;
  [[nodiscard]] Outcomes outcomes(const Baskets& baskets) const;

 private:
  MarkTable marks_;
};

}  // namespace roughcut
