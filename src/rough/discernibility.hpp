#pragma once

#include <optional>
#include <random>
#include <vector>

#include "roughcut/rough/sliced_rows.hpp"
#include "roughcut/rough/undiscerned.hpp"

namespace roughcut {

/// The minimal entries of a table's discernibility matrix, learned as they are needed.
///
/// The matrix is never built. To learn about a set of columns, rows are grouped by just enough of
/// those columns that few pairs of rows are left together, and those pairs are compared. That
/// *settles* the columns used: every entry that avoids them is now known, so any later set that
/// contains them is judged without a look at the rows. A small table is settled in one go.
class Discernibility {
 public:
  /// Only sets that contain `core` may be asked about.
  Discernibility(const DecisionTable& table, const Columns& core, Job& job);

  /// For a set that meets every known entry. Afterwards it still does only if it meets them all.
  void learn_about(const ColumnSet& set);
  /// Whether every minimal entry is known for certain.
  [[nodiscard]] bool complete() const { return complete_; }

  /// Entries are numbered as they are learned. A later one may make an earlier one redundant.
  [[nodiscard]] std::size_t size() const { return entries_.size() / words_; }
  ColumnBits operator[](std::size_t entry) const {
    return {entries_.data() + entry * words_, words_};
  }
  [[nodiscard]] std::vector<Columns> minimal_entries() const { return minimal_.members(); }

  [[nodiscard]] std::size_t width() const { return table_.width(); }
  /// The work so far, in steps of about a nanosecond. It is the same on every run.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  Columns splitting_order(const ColumnSet& first);
  bool settle(const Undiscerned& conflicts, const ColumnSet& used);
  void add(const Columns& entry);

  const DecisionTable& table_;
  Job& job_;
  std::size_t words_;
  ColumnSet core_;
  Undiscerned beyond_core_;
  std::uint64_t pairs_beyond_core_;
  std::optional<SlicedRows> sliced_;
  std::vector<double> bits_told_;  ///< For each column, how finely it divides the rows.
  std::uint64_t most_pairs_;

  std::vector<std::uint64_t> entries_;
  MinimalSets minimal_;
  MinimalSets settled_;
  bool complete_ = false;
  std::mt19937 random_;
  std::uint64_t work_ = 0;
};

}  // namespace roughcut
