#pragma once

#include <optional>

#include "roughcut/privacy/local/deadline.hpp"
#include "roughcut/privacy/local/prices/search_column.hpp"

namespace roughcut::local {

/// How much to keep.
struct Breadth {
  float most_reduced = 0;      ///< The reduced cost of a candidate's best group.
  float most_for_a_copy = 0;   ///< The reduced cost of a copy that it takes to fill that group.
  std::size_t per_demand = 0;  ///< Candidates.
  /// The share of a price that is held back for the columns yet to be fixed, each of which releases
  /// its usual part of the cost. More ends hopeless branches sooner, and misses more candidates.
  float held_back = 0;
};

struct FoundCandidates {
  Candidates candidates;
  double work = 0;  ///< Looks at a demand, for each demand.
};

/// For each demand, the few candidates whose best group with it has the least reduced cost. It
/// fixes one column after another, as in the bottom-up computation of iceberg cubes (Beyer and
/// Ramakrishnan, 1999), and gives a branch up once its demands' prices no longer pay for the nodes
/// chosen so far.
class CandidateSearch {
 public:
  explicit CandidateSearch(const PricingProblem& problem)
      : problem_(problem), columns_(search_columns(problem)) {}

  /// At the problem's present prices. Nothing if that looks set to take more than `most_work`, as
  /// it does on wide tables, or at the deadline.
  [[nodiscard]] std::optional<FoundCandidates> run(const Breadth& breadth, double most_work,
                                                   const Deadline& deadline, Job& job) const;

 private:
  const PricingProblem& problem_;
  std::vector<SearchColumn> columns_;
};

}  // namespace roughcut::local
