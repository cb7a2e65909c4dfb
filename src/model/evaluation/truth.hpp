#pragma once

#include <string>
#include <vector>

#include "roughcut/model/learn.hpp"

namespace roughcut {

/// A test file's labels, as places among the model's labels and then its own.
struct Truth {
  std::vector<std::string> names;
  std::vector<Code> labels;
  std::vector<Count> weights;  ///< 0 for a row that has no label.
};

/// Gives notice of rows without a label, and of labels that the model never saw.
Truth read_truth(const Model& model, const Sheet& test, const LearnOptions& options, Job& job);

}  // namespace roughcut
