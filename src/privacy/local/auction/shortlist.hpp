#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "roughcut/privacy/local/auction/chooser.hpp"
#include "roughcut/privacy/local/auction/tuple_search.hpp"

namespace roughcut::local {

/// The best few scores of each lot.
class Leaders {
 public:
  Leaders(std::size_t lots, std::size_t count)
      : count_(count), scores_(lots * count_, Chooser::impossible) {}

  /// Whether the score is among them now.
  bool enter(std::uint32_t lot, float score) {
    float* scores = &scores_[lot * count_];
    if (score <= scores[0]) return false;
    std::size_t at = 0;
    for (; at + 1 < count_ && scores[at + 1] < score; ++at) scores[at] = scores[at + 1];
    scores[at] = score;
    return true;
  }
  [[nodiscard]] bool holds(std::uint32_t lot, float score) const {
    return score >= scores_[lot * count_];
  }
  void clear(std::uint32_t lot) {
    std::fill_n(&scores_[lot * count_], count_, Chooser::impossible);
  }

 private:
  std::size_t count_;
  std::vector<float> scores_;  ///< Least first.
};

/// A lot that a tuple covers, and what is left of its price there.
struct Covered {
  std::uint32_t lot;
  float slack;
};

/// Tuples with the lots that they would take marked as taken, and each one's profit for a copy.
struct Finds {
  Tuples tuples;
  std::vector<float> scores;
};

/// Keeps, of the tuples that one thread finds, those that are among the best for some lot so far.
class Shortlist {
 public:
  Shortlist(const Market& market, const Breadth& breadth);

  /// If the tuple is worth it, adds it to `finds` with the lots that it would take and a few more.
  void offer(std::span<const Covered> covered, Finds& finds);
  /// Forgets the best for these lots, so that what is kept next does not depend on the thread.
  void forget(std::span<const Covered> covered);

 private:
  std::span<const Lot> lots_;
  float least_profit_;
  std::size_t diluents_;  ///< The copies beyond k that a target needs.
  Chooser chooser_;
  Leaders leaders_;
  std::vector<Offer> offers_;
};

/// Of all the finds, those that are among the best `per_lot` for some lot.
Tuples leading_tuples(std::span<Finds> all, std::size_t lots, std::size_t per_lot);

}  // namespace roughcut::local
