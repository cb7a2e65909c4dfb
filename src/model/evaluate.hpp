#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/model/learn.hpp"

namespace roughcut {

struct EvaluateOptions {
  LearnOptions learn;  ///< To test a saved model, only `table` and perhaps `target` apply.
  Count folds = 5;
  Count seed = 0;  ///< Deals the rows into folds, and picks the cells to blank.

  void declare(Options& options);
};

/// How well a model, or a style of model, labels rows that it has not learned from.
struct Evaluation {
  struct RocPoint {
    double false_positive_rate = 0;
    double true_positive_rate = 0;
  };
  /// One label against the rest. A figure is unset where it would divide by zero.
  struct Label {
    std::string name;
    Count rows = 0;
    Count predicted = 0;
    std::optional<double> precision;
    std::optional<double> recall;
    std::optional<double> f1;
    std::optional<double> auc;
    std::vector<RocPoint> roc;  ///< From (0, 0) to (1, 1), thinned for drawing; empty without AUC.
  };
  struct Blanked {
    double share = 0;  ///< Of the cells.
    double accuracy = 0;
  };

  std::string source;  ///< The table of the rows that were scored.
  std::string target;
  Style style = Style::compact;
  Count folds = 0;  ///< 0 if one model was tested on other rows.
  Count rows = 0;

  double accuracy = 0;
  double balanced_accuracy = 0;  ///< The mean recall of the labels that have rows.
  double baseline_accuracy = 0;  ///< Of always answering with the commonest label.
  std::optional<double> auc;     ///< The mean of the labels' own.
  std::vector<double> fold_accuracies;
  std::vector<Label> labels;                  ///< The model's, then any that only the test has.
  std::vector<std::vector<Count>> confusion;  ///< By true label, then by predicted label.
  std::vector<Blanked> blanked;               ///< From no cell blanked upwards.
  /// The model's size; the mean over the folds.
  double rules = 0;
  double conditions = 0;
};

/// Stratified cross-validation. Each fold learns everything, cut points too, from its own rows.
Evaluation evaluate(const Dataset& data, const EvaluateOptions& options, Job& job);

/// Tests a model on labelled rows.
Evaluation evaluate(const Model& model, const Sheet& test, const EvaluateOptions& options,
                    Job& job);

}  // namespace roughcut
