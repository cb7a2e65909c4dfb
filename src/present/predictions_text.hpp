#pragma once

#include "roughcut/job/job.hpp"
#include "roughcut/model/predict.hpp"
#include "roughcut/present/format.hpp"

namespace roughcut {

/// A line of CSV, an object of a JSON array or a few lines of text for each row. CSV has the
/// columns of `predictions_sheet`, with labels spelled as the training data spelled them.
void write_predictions(const Model& model, const Predictions& predictions, Format format,
                       const Write& write, Job& job);

}  // namespace roughcut
