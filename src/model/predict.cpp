#include "roughcut/model/predict.hpp"

#include "roughcut/model/matching/decide.hpp"
#include "roughcut/model/sheet_cells.hpp"

namespace roughcut {

void PredictOptions::declare(Options& options) {
  options.flag("explain", "Also give the rules that were blocked and the values that were unknown",
               explain);
  options.add({"min-confidence", "C", "Give no answer where the confidence is below C"},
              min_confidence);
  options.flag("probabilities", "Also give the probability of each label", probabilities);
  cells.declare(options);
}

Predictions predict(const Model& model, const Sheet& sheet, const PredictOptions& options,
                    Job& job) {
  job.begin("predicting");
  const SheetCells cells(model, sheet, options.cells, job, options.left_out);
  Predictions answers =
      decide(model, Matcher(model, cells.cells(), job), sheet.rows(), options, job);
  if (options.explain) cells.explain_unknown(answers.explanations, job);
  return answers;
}

}  // namespace roughcut
