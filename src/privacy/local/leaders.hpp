#pragma once

#include <algorithm>
#include <vector>

#include "roughcut/privacy/local/chooser.hpp"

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

}  // namespace roughcut::local
