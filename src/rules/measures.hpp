#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "roughcut/rules/conditions.hpp"
#include "roughcut/search/item_index.hpp"
#include "roughcut/search/rule_list.hpp"

namespace roughcut {

/// Every table of rules has the measures up to `lift`.
enum class Measure {
  count,
  covered,
  support,
  confidence,
  lift,
  length,
  leverage,
  conviction,
  odds_ratio,
  fisher_p,
  improvement,
};

/// As in the R package arules, where that has the measure.
std::string_view measure_name(Measure measure);
/// Ignores case, `_` and `-`. Throws InputError, which says that `option` asked for it.
Measure find_measure(std::string_view name, std::string_view option);

/// A test on a measure: `lift>=1.2`.
struct Bound {
  Measure measure = Measure::count;
  double limit = 0;
  bool allows_less = false;
  bool allows_equal = false;
  bool allows_more = false;

  static Bound parse(std::string_view text);
  [[nodiscard]] bool allows(double value) const {
    return value < limit   ? allows_less
           : value > limit ? allows_more
                           : value == limit && allows_equal;
  }
};

/// A measure that follows from the counts alone, which all but improvement do. Fisher's p is
/// one-sided and not corrected. A measure that divides by zero is infinite or NaN.
double measure_of(Measure measure, const RuleView& rule, const Vocabulary& vocabulary);

/// The rule's confidence less the best among the rules with a proper subset of its conditions.
double improvement_of(const RuleView& rule, const ItemIndex& index, Job& job);

/// Corrections for multiple tests, as in R's `p.adjust`.
enum class Adjustment { holm, bonferroni, benjamini_hochberg, none };

void adjust_p_values(std::span<double> values, Adjustment adjustment);

}  // namespace roughcut
