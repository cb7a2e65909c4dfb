#pragma once

#include <optional>
#include <vector>

#include "roughcut/privacy/local/search.hpp"

namespace roughcut::local {

/// Estimates how much of a grouping's cost k would cause without the bounds. A sample of the parts
/// is given the optimizer's start for k alone, which is taken to improve as the real searches did.
class ShareOfK {
 public:
  ShareOfK(const Source& source, std::size_t parts);

  /// Takes the part's groups, and the search that made them. Parts may be added side by side.
  void add(std::size_t part, const std::vector<RowSet>& groups, const Search& search);
  /// Nothing if the time limit left no part to judge by.
  [[nodiscard]] std::optional<double> estimate() const;

 private:
  struct Sample {
    double cost = 0;
    double cost_of_k = 0;
  };

  const Source& source_;
  std::size_t stride_;
  std::vector<Sample> samples_;
};

}  // namespace roughcut::local
