#pragma once

#include <string>

#include "roughcut/model/model.hpp"

namespace roughcut {

/// A program that defines `predict(+Row, -Label, -Confidence)`, where a row is a list of
/// `Column = Value`. Each rule is a clause, and its blocks are negation by failure.
std::string model_prolog(const Model& model);

}  // namespace roughcut
