#include "roughcut/rules/question.hpp"

namespace roughcut {

void QuestionOptions::declare_target(Options& options) {
  options.repeated({"target", "COL[=VALUE]",
                    "What rules conclude: each value of a column, one value or taxonomy node, or "
                    "a basket item. Repeated, the values count as one set"},
                   target);
}

void QuestionOptions::declare_reading(Options& options) {
  cuts.declare(options);
  table.declare(options);
}

Question prepare_question(const Dataset& data, const QuestionOptions& options, Job& job) {
  Question question{.table = read_table(data.sheet, options.table, job)};
  question.taxonomies = given_taxonomies(data, question.table);
  question.target = find_target(options.target, question.table, question.taxonomies);
  question.cuts =
      cut_numbers(question.table, question.taxonomies, question.target, options.cuts, job);
  question.columns = condition_columns(question.table, question.target);
  return question;
}

}  // namespace roughcut
