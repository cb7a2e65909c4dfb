#include "roughcut/model/model.hpp"

#include <numeric>

namespace roughcut {

const std::vector<std::string>& style_names() {
  static const std::vector<std::string> names{"compact", "vote", "validity"};
  return names;
}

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

}  // namespace roughcut
