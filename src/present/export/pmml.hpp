#pragma once

#include <string>

#include "roughcut/model/model.hpp"

namespace roughcut {

/// A PMML 4.4 RuleSetModel. A list is `firstHit`, and gives `prediction` and `confidence`. A vote
/// is `weightedSum` and gives only `prediction`, since a rule set has no softmax. Throws InputError
/// for text that XML cannot hold.
std::string model_pmml(const Model& model);

}  // namespace roughcut
