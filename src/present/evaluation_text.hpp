#pragma once

#include <string>

#include "roughcut/model/evaluate.hpp"
#include "roughcut/present/format.hpp"

namespace roughcut {

/// JSON has every figure. CSV has them as `measure,label,value` lines, without the ROC curves.
std::string evaluation_text(const Evaluation& evaluation, Format format);

/// "5-fold cross-validation of compact models of d, on 100 rows of noisy.csv."
std::string evaluation_headline(const Evaluation& evaluation);

}  // namespace roughcut
