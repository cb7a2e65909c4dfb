#pragma once

#include "roughcut/privacy/local/deadline.hpp"
#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// The optimizer: safe groups of low cost. Finding the cheapest is NP-hard, so it is a heuristic in
/// three steps, each of which ends with safe groups.
///
/// 1. A greedy start (greedy.hpp).
/// 2. Prices (prices/relaxation.hpp), which find who should join whom across the whole set. They
///    are skipped where the candidates cannot be searched, which is usually so by 20 columns that
///    vary freely, and for columns that are released as means.
/// 3. Annealing (anneal.hpp): a light polish after prices, and otherwise the main search.
///
/// One object serves one part of a table, on one thread.
class Search {
 public:
  Search(std::size_t worker, Job& job) : worker_(worker), job_(job) {}

  [[nodiscard]] std::size_t worker() const { return worker_; }
  [[nodiscard]] Job& job() const { return job_; }

  /// Groups `members`, which must be safe together. The groups of `standing` are safe already, and
  /// take part in the last step only. An effort of 0 gives the start.
  Groups run(const Units& units, Group members, Groups standing, double effort,
             const Deadline& deadline);

  /// The share of their starts' cost that its runs for the policy's k have left.
  [[nodiscard]] double improvement() const {
    return end_cost_ < start_cost_ ? end_cost_ / start_cost_ : 1;
  }

 private:
  std::size_t worker_;
  Job& job_;
  bool too_wide_for_prices_ = false;
  double start_cost_ = 0;
  double end_cost_ = 0;
};

}  // namespace roughcut::local
