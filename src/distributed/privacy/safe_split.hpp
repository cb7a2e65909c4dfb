#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "roughcut/distributed/rows.hpp"
#include "roughcut/privacy/priced_columns.hpp"

/// Splits a table into shares that each meet k and the bound, so that each can be released alone.
///
/// A *unit* is a person, or else a row. An *axis* is a known column, with its values in the order
/// of its taxonomy and in a few *bins*; the last axis is a hash, for shares that no column can
/// halve. In each round, the parts count the units of every share that is too large, by axis and
/// bin. The share is then cut where both sides are safe, groups would least want to reach across,
/// and the target is spread most evenly, since its rows need others near them to hide among. This
/// is Mondrian (LeFevre, DeWitt and Ramakrishnan, 2006), stopped early.
namespace roughcut::distributed {

struct SplitTree {
  struct Fork {
    std::uint32_t axis = 0;
    std::uint32_t bin = 0;  ///< Units in lower bins go to `lower`, and the others to the next node.
    std::uint32_t lower = 0;  ///< 0 for a share that is not split.
  };

  std::vector<Fork> nodes{1};
  std::vector<std::uint32_t> asked;  ///< The shares that this round counts.
  std::vector<Count> tally;          ///< Of the whole table, once a round has counted it.
};

/// One round: `SafeSplit::count`, added up over all parts.
using SplitRound = std::function<std::vector<Count>(const SplitTree&)>;

/// It refers to the subject, and reads whichever part that holds at the time.
class SafeSplit {
 public:
  SafeSplit(const Subject& subject, std::span<const PricedColumn> columns);

  /// Halves shares until they have at most `most_rows` rows, where that is safe. Throws UnsafeError
  /// if the whole table is not.
  [[nodiscard]] SplitTree grow(Count most_rows, const SplitRound& count_round) const;

  [[nodiscard]] std::vector<Count> count(const SplitTree& tree, const Rows& part) const;
  /// Nothing if the table was never counted, and so is one share.
  [[nodiscard]] std::optional<GroupCounts> whole_table(const SplitTree& tree) const;
  /// The part's rows, by the node of their share.
  [[nodiscard]] Dealt deal(const SplitTree& tree, const Rows& part) const;

 private:
  struct Axis {
    std::vector<std::uint8_t> bin_of;  ///< For each value.
    std::vector<double> gaps;          ///< For each bin, the cost of a group that reaches below it.
  };
  struct Halving {
    double worth = 0;  ///< 0 if there is no safe one.
    std::uint32_t axis = 0;
    std::uint32_t bin = 0;
    std::array<Count, 2> rows{};
  };
  struct Units;

  static Axis axis_of(const PricedColumn& column);
  [[nodiscard]] Units units_of(const SplitTree& tree, const Rows& part) const;
  [[nodiscard]] std::size_t tally_width() const;
  [[nodiscard]] GroupCounts counts_of(std::span<const Count> tally) const;
  [[nodiscard]] double slack(std::span<const Count> tally) const;
  [[nodiscard]] Halving best_halving(std::span<const Count> tallies) const;

  const Subject& subject_;
  std::vector<Axis> axes_;
};

}  // namespace roughcut::distributed
