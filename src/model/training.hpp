#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/model/model.hpp"
#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut {

/// Bounds that a user may put on any learner. Each learner has its own default for an unset one.
struct RuleLimits {
  std::optional<Support> min_support;
  std::optional<Count> max_length;
  std::optional<Count> max_rules;  ///< Not counting the last rule, which has no conditions.
};

/// A rule from `--from`. It has scores if it was written with weights.
struct WrittenRule {
  ModelRule rule;
  std::string place;  ///< For messages: `churn.rules, line 4`.
  std::optional<int> points;
};

/// What a learner is given. A learner is a function from this to a list of rules, in which
/// - a check's feature is a column of `table`, and its values are that column's codes;
/// - a list gives each rule's conditions, blocks and label, and a vote its conditions and scores;
/// - exactly one rule, the last, has neither conditions nor blocks.
/// `assemble` fills in the rest: the counts, a list's probabilities and a vote's labels.
struct Training {
  /// The condition columns, and the rows whose label is known, with their weights. Every value
  /// occurs in some row. There is at least one row, and there may be no column.
  Table table;
  Taxonomies taxonomies;  ///< For each column of `table`.
  /// Its codes are the rows' labels. None is missing; in a fold, a label may have no row.
  Column target;
  std::vector<double> label_weights;  ///< For each label, what a row of it counts for; above 0.
  RuleLimits limits;
  std::optional<Split> split;  ///< For `--target COL=VALUE`.
  bool is_drawn = false;  ///< A row's weight is how often one line was drawn, by sampling weights.
  Style style = Style::compact;
  Code event = 0;  ///< As in Model.
  /// For each column, 1 if the risk must not fall as it rises, -1 if it must not rise, and
  /// otherwise 0. Empty if all are 0.
  std::vector<int> directions;

  std::vector<WrittenRule> written;  ///< They come first.
  std::optional<ModelRule> written_default;
  bool learns_rules = true;  ///< False for `--from` without `--extend`.

  [[nodiscard]] int direction(std::size_t column) const {
    return directions.empty() ? 0 : directions[column];
  }
};

}  // namespace roughcut
