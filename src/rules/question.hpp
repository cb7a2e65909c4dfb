#pragma once

#include <string>
#include <vector>

#include "roughcut/rules/conditions.hpp"
#include "roughcut/rules/rule.hpp"

namespace roughcut {

/// What every job that describes a table is told.
struct QuestionOptions {
  std::vector<std::string> target;
  TableOptions table;
  CutOptions cuts;

  /// In two parts, so that a job's own options can stand between them in its help.
  void declare_target(Options& options);
  void declare_reading(Options& options);
};

/// A table, and what is asked about it.
struct Question {
  Table table;  ///< With its numbers cut into intervals.
  Taxonomies taxonomies;
  Target target;
  std::vector<ColumnCuts> cut_points;
  std::vector<ColumnForm> forms;       ///< Of the columns as they were read.
  std::vector<std::size_t> columns;    ///< Those that give conditions: no identifier does.
  std::vector<double> hidden_choices;  ///< As in Vocabulary.
};

/// Whether the column has too many numbers or dates for each to be a label.
bool is_quantity(const Table& table, std::size_t column);

/// Each conclusion has a search of its own, so a target of more values than this is refused.
inline constexpr std::size_t max_conclusions = 10'000;

/// A target column of many numbers or dates is cut into ranges, each of which is a conclusion.
Question prepare_question(const Dataset& data, const QuestionOptions& options, Job& job,
                          std::size_t most_conclusions = max_conclusions);

/// The column that `option` names. Throws InputError if there is none, or it gives no conditions.
std::size_t condition_column(const Question& question, const std::string& name,
                             std::string_view option);

Itemized itemize(const Question& question);

}  // namespace roughcut
