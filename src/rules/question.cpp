#include "roughcut/rules/question.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_numeric_labels = 12;

// As `parts_of` reads it.
Target::Conclusion range_conclusion(const std::string& column, const Interval& interval) {
  std::string bounds = interval.low ? ">=" + bound_text(interval.kind, *interval.low) : "";
  if (interval.high)
    bounds += (interval.low ? " <" : "<") + bound_text(interval.kind, *interval.high);
  const Target::Conclusion::Part part{column, bounds};
  return {{part}, {part}};
}

// Cuts a target column of numbers into ranges, and takes what was meant for it out of `options`.
void make_target_ranges(Question& question, const std::vector<std::string>& wanted,
                        CutOptions& options, Job& job) {
  Table& table = question.table;
  const std::size_t index = question.target.columns[0];
  const auto names_target = [&](const std::string& entry) {
    const std::size_t equals = entry.rfind('=');
    return equals != std::string::npos &&
           table.column_index(entry.substr(0, equals), "--cuts") == index;
  };
  const auto own = std::ranges::find_if(options.cuts, names_target);
  if (question.taxonomies[index] || (own == options.cuts.end() && !is_quantity(table, index)))
    return;
  const CutOptions how{{own != options.cuts.end() ? *own : "quantiles:4"}, /*announce=*/false};
  std::erase_if(options.cuts, names_target);

  Table alone{.source = table.source,
              .columns = {table.columns[index]},
              .nominal = {table.nominal[index]},
              .weights = table.weights,
              .rows = table.rows,
              .total_weight = table.total_weight};
  const Target none{.conclusions = {{}}, .decisions = std::vector<Code>(table.rows)};
  const std::vector<ColumnCuts> made = cut_numbers(alone, {}, none, how, job);
  if (made.empty() || made[0].points.empty()) return;
  const ColumnCuts& ranges = made[0];
  table.columns[index] = std::move(alone.columns[0]);
  question.target = find_target(wanted, table, question.taxonomies);
  for (Code code = 0; code <= ranges.points.size(); ++code) {
    question.target.conclusions[code] = range_conclusion(ranges.column, ranges.interval(code));
  }
  if (!options.announce) return;
  job.notice(fmt::format(
      "cut the target {0} into ranges at {1}; --target '{0}>={2}' asks about one threshold, and "
      "`findings` about its mean",
      ranges.column, ranges.points_text(), bound_text(ranges.kind, ranges.points.back())));
}

}  // namespace

bool is_quantity(const Table& table, std::size_t column) {
  const Column& cells = table.columns[column];
  return (cells.kind == Kind::number || cells.kind == Kind::date) && !table.nominal[column] &&
         !cells.names_rows && cells.present_numbers().size() > most_numeric_labels;
}

void QuestionOptions::declare_target(Options& options) {
  options.repeated(
      {"target", "COL[=VALUE]",
       "What rules conclude: each value of a column, one value or taxonomy node, or "
       "a basket item (without it, every item). Repeated, the values count as one set"},
      target);
}

void QuestionOptions::declare_reading(Options& options) {
  cuts.declare(options);
  table.declare(options);
}

Question prepare_question(const Dataset& data, const QuestionOptions& options, Job& job,
                          std::size_t most_conclusions) {
  Question question{.table = read_table(data.sheet, options.table, job)};
  question.forms = forms_of(question.table);
  question.taxonomies = given_taxonomies(data, question.table);
  question.target = find_target(options.target, question.table, question.taxonomies);
  CutOptions cut_options = options.cuts;
  if (question.target.whole_column) make_target_ranges(question, options.target, cut_options, job);
  if (const std::size_t values = question.target.conclusions.size(); values > most_conclusions) {
    throw InputError(fmt::format(
        "{}: column {} has {} different values, and rules are sought for at most {}; group them, "
        "or name one value or taxonomy node with --target COL=VALUE",
        question.table.source, in_quotes(question.table.columns[question.target.columns[0]].name),
        values, most_conclusions));
  }
  Table& table = question.table;
  question.columns =
      leave_out_identifiers(table, question.taxonomies, question.target.columns, job);
  std::vector<double> values;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    values.push_back(table.columns[column].values);
    if (is_left_out(table, question.taxonomies, column)) table.nominal[column] = true;
  }
  question.cut_points = cut_numbers(table, question.taxonomies, question.target, cut_options, job);

  question.hidden_choices.resize(table.columns.size());
  // A column that is all one interval would only add a condition that says nothing.
  std::vector<bool> says_nothing(table.columns.size());
  for (const ColumnCuts& cuts : question.cut_points) {
    says_nothing[cuts.index] = table.columns[cuts.index].values == 1;
    if (cuts.method != "entropy") continue;
    question.hidden_choices[cuts.index] = values[cuts.index] * (values[cuts.index] + 1) / 2;
  }
  std::erase_if(question.columns, [&](std::size_t column) { return says_nothing[column]; });
  return question;
}

Itemized itemize(const Question& question) {
  Itemized data = itemize(question.table, question.taxonomies, question.target, question.columns,
                          question.cut_points);
  data.vocabulary.hidden_choices = question.hidden_choices;
  return data;
}

std::size_t condition_column(const Question& question, const std::string& name,
                             std::string_view option) {
  const std::size_t column = question.table.column_index(name, option);
  if (std::ranges::count(question.target.columns, column) > 0) {
    throw InputError(fmt::format("{} names {}, which holds the target and gives no conditions",
                                 option, in_quotes(name)));
  }
  if (is_left_out(question.table, question.taxonomies, column)) {
    throw InputError(fmt::format(
        "{} names {}, which looks like an identifier and gives no conditions; --role COL=category "
        "makes it one that does",
        option, in_quotes(name)));
  }
  return column;
}

}  // namespace roughcut
