#pragma once

#include <string>

#include "roughcut/model/model.hpp"
#include "roughcut/present/format.hpp"

namespace roughcut {

/// Text shows a compact model whole, and the first or strongest rules of the other styles. CSV is a
/// table of all rules, and JSON a summary with the model's size.
std::string model_text(const Model& model, Format format);

/// "A compact model of d, learned from 100 rows: 3 rules with 2 conditions."
std::string model_headline(const Model& model);

/// What a vote's rule adds, without the labels that it hardly touches: `yes +1.20, no -1.20`.
std::string weights_text(const Model& model, const ModelRule& rule);

/// The rules that matter most, first: a list's in their order, a vote's by how far they move the
/// training rows. The rule without conditions stays last.
std::vector<std::size_t> rules_by_importance(const Model& model);

}  // namespace roughcut
