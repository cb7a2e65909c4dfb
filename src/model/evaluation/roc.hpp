#pragma once

#include <optional>
#include <vector>

#include "roughcut/model/evaluate.hpp"

namespace roughcut {

/// Rows that got one score. The weight is negative for rows that do not have the label.
struct Scored {
  double score = 0;
  Count weight = 0;
};

struct Roc {
  double area = 0;                           ///< Exact, with ties counted as half.
  std::vector<Evaluation::RocPoint> points;  ///< At most a few hundred.
};

/// Nothing unless there are rows both with the label and without.
std::optional<Roc> roc_of(std::vector<Scored> rows);

}  // namespace roughcut
