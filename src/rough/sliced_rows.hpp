#pragma once

#include <span>
#include <vector>

#include "roughcut/rough/decision_table.hpp"

namespace roughcut {

/// A table's rows in a form that gives the columns on which two differ in a few instructions. A
/// row is a column set for each bit of the codes: set p has the columns whose code has bit p.
class SlicedRows {
 public:
  SlicedRows(const DecisionTable& table, Job& job);

  /// The words in a column set, and in a row.
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  const std::uint64_t* operator[](Row row) const { return bits_.data() + row * stride_; }

  /// One word of the set of columns on which two rows differ.
  [[nodiscard]] std::uint64_t difference(const std::uint64_t* a, const std::uint64_t* b,
                                         std::size_t word) const {
    std::uint64_t differ = 0;
    for (std::size_t at = word; at < stride_; at += words_) differ |= a[at] ^ b[at];
    return differ;
  }

 private:
  std::size_t words_;
  std::size_t stride_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace roughcut
