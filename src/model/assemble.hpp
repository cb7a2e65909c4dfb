#pragma once

#include <vector>

#include "roughcut/model/cells.hpp"
#include "roughcut/model/training.hpp"

namespace roughcut {

/// Makes a model of a learner's rules: names their features and values, counts each rule over all
/// the training rows, and gives a list's rules their probabilities.
Model assemble(const Training& training, Style style, std::vector<ModelRule> rules, Job& job);

/// Of the rows with one label: those that meet a rule's conditions, and those that it decides.
struct LabelTally {
  Count covered = 0;
  Count decided = 0;
};

/// For each rule, a tally for each label. `weights` is empty if each is 1.
std::vector<LabelTally> tally_rules(const Model& model, const std::vector<FeatureCells>& cells,
                                    std::span<const Code> labels, std::span<const Count> weights,
                                    Job& job);

/// Gives the rules their counts, and those of a list their probabilities.
void set_counts(Model& model, std::span<const LabelTally> all_tallies,
                const std::vector<double>& label_weights);

}  // namespace roughcut
