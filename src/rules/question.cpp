#include "roughcut/rules/question.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/names.hpp"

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

Question prepare_question(const Dataset& data, const QuestionOptions& options, Job& job,
                          std::size_t most_conclusions) {
  Question question{.table = read_table(data.sheet, options.table, job)};
  question.taxonomies = given_taxonomies(data, question.table);
  question.target = find_target(options.target, question.table, question.taxonomies);
  if (const std::size_t values = question.target.conclusions.size(); values > most_conclusions) {
    throw InputError(fmt::format(
        "{}: column {} has {} different values, and rules are sought for at most {}; group them, "
        "or name one value or taxonomy node with --target COL=VALUE",
        question.table.source, in_quotes(question.table.columns[question.target.columns[0]].name),
        values, most_conclusions));
  }
  question.cuts =
      cut_numbers(question.table, question.taxonomies, question.target, options.cuts, job);
  question.columns = condition_columns(question.table, question.target);
  // A column that is all one interval would only add a condition that says nothing.
  for (const ColumnCuts& cuts : question.cuts) {
    if (question.table.columns[cuts.index].values == 1) std::erase(question.columns, cuts.index);
  }
  return question;
}

std::size_t condition_column(const Question& question, const std::string& name,
                             std::string_view option) {
  const std::size_t column = question.table.column_index(name, option);
  if (std::ranges::count(question.target.columns, column) > 0) {
    throw InputError(fmt::format("{} names {}, which holds the target and gives no conditions",
                                 option, in_quotes(name)));
  }
  return column;
}

}  // namespace roughcut
