#include "roughcut/model/model.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "roughcut/table/folding.hpp"
#include "roughcut/table/truth_words.hpp"

namespace roughcut {

Count Model::training_rows() const {
  return std::accumulate(label_counts.begin(), label_counts.end(), Count{0});
}

Count Model::conditions() const {
  Count total = 0;
  for (const ModelRule& rule : rules) {
    for_each_check(rule, [&](const Check& check) {
      total += check.low != -Check::unbounded && check.high != Check::unbounded ? 2 : 1;
    });
  }
  return total;
}

std::vector<bool> Model::used_features() const {
  std::vector<bool> used(features.size());
  for (const ModelRule& rule : rules) {
    for_each_check(rule, [&](const Check& check) { used[check.feature] = true; });
  }
  return used;
}

Code Model::likeliest_label(const std::vector<double>& probabilities) const {
  Code best = 0;
  for (Code label = 1; label < labels(); ++label) {
    if (probabilities[label] * class_weight(label) > probabilities[best] * class_weight(best))
      best = label;
  }
  return best;
}

Count Model::points(const ModelRule& rule) const {
  return rule.is_default() ? 0 : std::llround(rule.scores[event] / point);
}

std::pair<Count, Count> Model::total_range() const {
  std::pair<Count, Count> range;
  for (const ModelRule& rule : rules)
    (points(rule) < 0 ? range.first : range.second) += points(rule);
  return range;
}

double Model::risk_at(Count total) const {
  const Count sum = whole_weight(rules.back().scores[event]) + total * whole_weight(point);
  return 1 / (1 + std::exp(-static_cast<double>(sum) / weight_scale) * class_weight(event) /
                      class_weight(1 - event));
}

Count Model::deciding_total() const {
  // A tie goes to the first label.
  const Count needed = event - whole_weight(rules.back().scores[event]);
  const Count step = whole_weight(point);
  return needed > 0 ? (needed + step - 1) / step : needed / step;
}

Code event_label(const Feature& target, const std::vector<Count>& label_counts) {
  if (target.values.size() != 2) return 0;
  if (target.split) return target.split->label;
  if (target.kind != Kind::text) return 1;
  for (const Code label : {0U, 1U}) {
    if (says_yes(target.values[label])) return label;
  }
  return label_counts[0] < label_counts[1] ? 0 : 1;
}

}  // namespace roughcut
