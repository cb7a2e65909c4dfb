#pragma once

#include <vector>

#include "roughcut/model/training.hpp"

namespace roughcut {

/// Makes a model of a learner's rules: names their features and values, counts each rule over all
/// the training rows, and gives a list's rules their probabilities.
Model assemble(const Training& training, Style style, std::vector<ModelRule> rules, Job& job);

}  // namespace roughcut
