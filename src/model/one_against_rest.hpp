#pragma once

#include <string>

#include "roughcut/model/training.hpp"
#include "roughcut/rules/rule.hpp"

namespace roughcut {

/// For `--target COL=VALUE`: rewrites that column of the table as text with the labels VALUE and
/// `not VALUE`. A missing cell stays missing, since nobody knows which side it is on. VALUE may
/// be a node that the `written` rules define, if there are any.
struct TwoLabels {
  std::size_t column = 0;
  Split split;
};
TwoLabels one_against_rest(const Dataset& data, const std::string& target, const RuleSet* written,
                           Table& table);

/// For each of the column's values, which of the split's two labels it has, or
/// FeatureCells::no_value if it is missing. The column may have been read as text.
std::vector<Code> labels_of(const Split& split, const Column& column);

}  // namespace roughcut
