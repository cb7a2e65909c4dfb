#include "roughcut/model/evaluation/roc.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace roughcut {

std::optional<Roc> roc_of(std::vector<Scored> rows) {
  constexpr double finest_step = 0.005;
  Count positives = 0;
  Count negatives = 0;
  for (const Scored& row : rows) (row.weight > 0 ? positives : negatives) += std::abs(row.weight);
  if (positives == 0 || negatives == 0) return std::nullopt;
  boost::sort::pdqsort_branchless(
      rows.begin(), rows.end(), [](const Scored& a, const Scored& b) { return a.score > b.score; });

  Roc roc{.points = {{0, 0}}};
  const auto is_far = [&](Evaluation::RocPoint point) {
    const Evaluation::RocPoint drawn = roc.points.back();
    return point.false_positive_rate - drawn.false_positive_rate + point.true_positive_rate -
               drawn.true_positive_rate >=
           finest_step;
  };
  Evaluation::RocPoint last;
  Count true_positives = 0;
  Count false_positives = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    (rows[at].weight > 0 ? true_positives : false_positives) += std::abs(rows[at].weight);
    const bool is_end = at + 1 == rows.size();
    if (!is_end && rows[at + 1].score == rows[at].score) continue;
    const Evaluation::RocPoint point{
        static_cast<double>(false_positives) / static_cast<double>(negatives),
        static_cast<double>(true_positives) / static_cast<double>(positives)};
    roc.area += (point.false_positive_rate - last.false_positive_rate) *
                (point.true_positive_rate + last.true_positive_rate) / 2;
    last = point;
    if (is_end || is_far(point)) roc.points.push_back(point);
  }
  return roc;
}

}  // namespace roughcut
