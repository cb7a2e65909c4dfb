#pragma once

#include <cstddef>
#include <optional>

#include "roughcut/job/fraction.hpp"

namespace roughcut {

/// Plans the rounds of a search for the rules with the largest count.
///
/// A depth-first search from a low threshold could be lost among rare sets before it had any rule
/// to raise the threshold with. So each round has a floor, which starts high and falls in steps
/// that should triple the work. On a wide table a small step can multiply it by thousands, so a
/// round that takes far longer than planned is given up, and a smaller step is tried.
class Descent {
 public:
  struct Round {
    Count floor = 0;
    std::size_t most_work = 0;
  };

  /// No rule has a count above `highest`, and none below `lowest` is wanted.
  Descent(Count highest, Count lowest, std::size_t budget)
      : reached_(highest + 1), lowest_(lowest), work_left_(budget) {}

  /// Nothing once the lowest floor is reached, or the budget would not last for another round.
  [[nodiscard]] std::optional<Round> next() const;
  /// `work` is nothing if the round was given up.
  void record(const Round& round, std::optional<std::size_t> work);

  /// The floor of the last round that was not given up.
  [[nodiscard]] Count reached() const { return reached_; }
  [[nodiscard]] std::size_t work_left() const { return work_left_; }

 private:
  Count reached_;
  Count lowest_;
  std::size_t work_left_;
  double step_ = 0.4;  ///< The logarithm of one floor over the next.
  std::size_t last_work_ = 0;
  std::size_t expected_work_ = 0;
  std::size_t patience_ = 0;
};

}  // namespace roughcut
