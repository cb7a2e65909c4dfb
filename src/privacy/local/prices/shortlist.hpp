#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/prices/candidate_search.hpp"
#include "roughcut/privacy/local/prices/chooser.hpp"

namespace roughcut::local {

/// A demand that a candidate covers, and a copy's reduced cost there.
struct Covered {
  std::uint32_t demand;
  float reduced;
};

/// Keeps the candidates that are among the best few for some demand that they would take.
class Shortlist {
 public:
  Shortlist(const PricingProblem& problem, const Breadth& breadth);

  /// If the candidate is worth it, keeps it with the demands that it would take and a few more.
  void offer(std::span<const Covered> covered);
  /// False if the marked demands' prices do not pay for the rows that would dilute them.
  bool may_dilute(std::span<const Covered> covered);
  /// Those that are still among the best.
  Candidates finish();

 private:
  float choose(std::span<const Covered> covered);
  bool enter(std::uint32_t demand, float score);

  std::span<const Demand> demands_;
  Breadth breadth_;
  std::size_t beyond_k_;  ///< The copies that diluting one marked copy takes.
  Chooser chooser_;
  std::vector<Option> options_;
  std::vector<float> best_scores_;  ///< For each demand, worst first.
  Candidates kept_;
  std::vector<float> scores_;  ///< Of each: its reduced cost for a copy.
};

}  // namespace roughcut::local
