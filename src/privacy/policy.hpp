#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "roughcut/job/options.hpp"

namespace roughcut {

/// What a release promises. A set of conditions breaks the policy if it implies the target with
/// enough support and a confidence above the bound, or if it matches between 1 and k - 1 rows.
struct Policy {
  std::vector<std::string> target;
  std::optional<Fraction> max_confidence;  ///< The bound. It must be set.
  Count k = 5;
  Support min_support;
  std::optional<Count> max_length;
  std::string person;             ///< With it, k and the bound hold for people as well as rows.
  std::vector<std::string> keep;  ///< Columns unknown to the reader, and released as they are.

  void declare(Options& options);
};

/// A policy's numbers, for data of a known size.
struct Thresholds {
  Fraction max_confidence{1, 1};
  Count k = 1;
  Count min_count = 1;
  std::size_t max_length = std::numeric_limits<std::size_t>::max();

  [[nodiscard]] bool too_few(Count covered) const { return covered > 0 && covered < k; }
  [[nodiscard]] bool too_confident(Count count, Count covered) const {
    return count >= min_count && Fraction{count, covered} > max_confidence;
  }
};

/// Throws InputError if the policy lacks a target or a bound.
Thresholds thresholds_of(const Policy& policy, Count rows);

}  // namespace roughcut
