#pragma once

#include <string>
#include <vector>

#include "roughcut/rules/conditions.hpp"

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
  std::vector<ColumnCuts> cuts;
  std::vector<std::size_t> columns;  ///< Those that give conditions.
};

/// Each conclusion has a search of its own, so a target of more values than this is refused.
inline constexpr std::size_t max_conclusions = 10'000;

Question prepare_question(const Dataset& data, const QuestionOptions& options, Job& job,
                          std::size_t most_conclusions = max_conclusions);

/// The column that `option` names. Throws InputError if there is none, or it holds the target.
std::size_t condition_column(const Question& question, const std::string& name,
                             std::string_view option);

inline Itemized itemize(const Question& question) {
  return itemize(question.table, question.taxonomies, question.target, question.columns,
                 question.cuts);
}

}  // namespace roughcut
