#pragma once

#include "roughcut/model/matcher.hpp"
#include "roughcut/model/predict.hpp"

namespace roughcut {

/// The answers for `rows` rows whose cells the matcher holds. Explanations need a matcher that
/// shows blocked rules, and lack `unknown`, which only the sheet can tell.
Predictions decide(const Model& model, const Matcher& matcher, std::size_t rows,
                   const PredictOptions& options, Blanking blanking, Job& job);

}  // namespace roughcut
