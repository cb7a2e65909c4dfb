#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// A unit whose copies must each be put in one group. Prices and costs are multiples of what a unit
/// pays in the greedy start.
struct Demand {
  float price = 0;
  std::uint32_t copies = 0;
  Code person = nobody;
  bool marked = false;  ///< It has the one mark that prices heed.
};

/// What prices know of the requirements: k, and the bound on the mark that most needs diluting.
/// Groups that fail in another way are mended afterwards.
struct SizeRule {
  Count k = 1;
  Fraction bound{1, 1};

  /// The least size of a group with that many marked copies.
  [[nodiscard]] Count size_for(Count marked) const {
    return std::max(k, size_to_dilute(marked, bound));
  }
};

/// The members of some groups, numbered from 0, with first prices that follow what they pay there.
struct PricingProblem {
  PricingProblem(const Units& units, const Groups& start);

  const Units& units;
  std::vector<Unit> unit_of;
  std::vector<Demand> demands;
  SizeRule rule;
  double typical_cost = 0;
  std::vector<double> column_shares;  ///< Of the cost of the start.
  double share_diluting = 0;          ///< Of the copies: the marked ones, and those that they need.
};

/// A *candidate* is a node in each column: a way to release a group. All that is kept of it is a
/// list of demands that it covers, each with what a copy would cost there.
struct Candidates {
  struct Entry {
    std::uint32_t demand = 0;
    float cost = 0;
    std::uint32_t taken = 0;
  };

  std::vector<Entry> entries;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(starts.size() - 1); }
  std::span<Entry> operator[](std::size_t index) {
    return std::span(entries).subspan(starts[index], starts[index + 1] - starts[index]);
  }
  std::span<const Entry> operator[](std::size_t index) const {
    return std::span(entries).subspan(starts[index], starts[index + 1] - starts[index]);
  }
  void push_back(std::span<const Entry> candidate) {
    entries.insert(entries.end(), candidate.begin(), candidate.end());
    starts.push_back(entries.size());
  }
};

}  // namespace roughcut::local
