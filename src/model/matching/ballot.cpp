#include "roughcut/model/matching/ballot.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace roughcut {

Ballot::Ballot(const Model& model)
    : model_(model), weights_(model.labels()), backers_(model.labels()) {
  for (std::uint32_t rule = 0; rule < model.rules.size(); ++rule) {
    const std::vector<double>& scores = model.rules[rule].scores;
    const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / model.labels();
    const bool is_last = rule + 1 == model.rules.size();
    if (!is_last && mean < 0) against_others_.push_back({-mean, rule});
    for (Code label = 0; label < model.labels(); ++label) {
      if (scores[label] == 0) continue;
      weights_[label].push_back({rule, whole_weight(scores[label])});
      if (!is_last && scores[label] > mean) backers_[label].push_back({scores[label] - mean, rule});
    }
  }
  std::ranges::sort(against_others_, std::less());
  for (std::vector<Lead>& backers : backers_) std::ranges::sort(backers, std::less());
}

void Ballot::add_up(Matcher::Batch& batch, Sums& sums, Code* winners) const {
  const std::size_t rows = batch.size();
  sums.stride = words_for(rows) * word_bits;
  sums.by_label.resize(model_.labels() * sums.stride);
  sums.largest.assign(rows, std::numeric_limits<Count>::min());
  RowBits voted;
  for (Code label = 0; label < model_.labels(); ++label) {
    Count* own = &sums.by_label[label * sums.stride];
    std::fill_n(own, sums.stride, 0);
    for (const auto& [rule, whole] : weights_[label]) {
      if (batch.find_meeting(rule, batch.all(), voted) && batch.drop_blocked(rule, voted)) {
        add_weight(voted, words_for(rows), whole, own);
      }
    }
    for (std::size_t row = 0; row < rows; ++row) {
      winners[row] += (label - winners[row]) * static_cast<Code>(own[row] > sums.largest[row]);
      sums.largest[row] = std::max(sums.largest[row], own[row]);
    }
  }
}

}  // namespace roughcut
