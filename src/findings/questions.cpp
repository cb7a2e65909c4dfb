#include "roughcut/findings/questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/definitions.hpp"
#include "roughcut/rules/question.hpp"
#include "roughcut/rules/wording.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/truth_words.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_labels = 200;
constexpr double largest_averaged = 1e100;  // Squares of sums must not overflow.

class QuestionMaker {
 public:
  QuestionMaker(const Target& target, const Cases& cases, Job& job)
      : target_(target), cases_(cases), job_(job), made_{.rows = cases.present()} {}

  Questions make(bool blank_is_no) && {
    made_.target_columns = target_.columns;
    if (cases_.baskets) {
      made_.target_items = target_.codes[0];
      define_target(made_.subjects, target_, *cases_.baskets, cases_.taxonomies[0]);
    } else {
      define_target(made_.subjects, target_, cases_.table, cases_.taxonomies);
    }
    const bool of_mean = target_.whole_column && !cases_.taxonomies[target_.columns[0]] &&
                         is_quantity(cases_.table, target_.columns[0]);
    if (of_mean) {
      ask_for_mean(cases_.table.columns[target_.columns[0]]);
      return std::move(made_);
    }
    if (!cases_.baskets && !blank_is_no) leave_out_blanks();
    for (const Code label : target_.whole_column ? labels_asked() : std::vector<Code>{0}) {
      ask_for_label(label);
    }
    return std::move(made_);
  }

 private:
  void keep_only(const RowSet& rows, const std::string& name, std::string_view remedy) {
    const Count before = made_.rows.size();
    made_.rows &= rows;
    if (made_.rows.size() == before) return;
    job_.notice(fmt::format("left out {} of the rows, which have no value in {}{}",
                            fmt::group_digits(before - made_.rows.size()), in_quotes(name),
                            remedy));
  }

  // Where the target's columns record other values too, a blank is a question that was not asked.
  void leave_out_blanks() {
    RowSet recorded = RowSet::none(cases_.size);
    Conditions among;
    bool records_others = false;
    for (std::size_t at = 0; at < target_.columns.size(); ++at) {
      const Column& column = cases_.table.columns[target_.columns[at]];
      if (!column.missing || (!target_.whole_column && target_.codes[at][*column.missing])) return;
      records_others |= target_.whole_column ? column.values > 2
                                             : std::ranges::count(target_.codes[at], false) > 1;
      recorded |=
          RowSet::where(cases_.size, [&](Row row) { return column.codes[row] != *column.missing; });
      among.push_back(Condition::known(column.name));
    }
    if (!records_others) return;
    keep_only(recorded, among[0].column, "; --blank-target no counts them as a no");
    made_.subjects.among = std::move(among);
  }

  [[nodiscard]] std::vector<Code> labels_asked() const {
    const Column& column = cases_.table.columns[target_.columns[0]];
    std::vector<double> copies(column.values);
    made_.rows.for_each([&](Row row) { copies[column.codes[row]] += cases_.copies(row); });
    std::vector<Code> labels;
    for (Code code = 0; code < column.values; ++code) {
      if (copies[code] > 0 && code != column.missing) labels.push_back(code);
    }
    if (labels.empty() || labels.size() > most_labels) {
      throw InputError(fmt::format(
          "{}: column {} has {} different values, and findings are sought for 1 to {}; name one "
          "value or taxonomy node with --target COL=VALUE",
          cases_.source, in_quotes(column.name), labels.size(), most_labels));
    }
    std::ranges::stable_sort(labels, std::greater(), [&](Code code) { return copies[code]; });
    const bool blanks_count = column.missing && copies[*column.missing] > 0;
    if (labels.size() != 2 || blanks_count) return labels;
    return {says_yes(column.label(labels[0])) ? labels[0] : labels[1]};
  }

  void ask_for_label(Code label) {
    const Target::Conclusion& conclusion = target_.conclusions[label];
    made_.subjects.rules.push_back({.conclusion = parts_of(conclusion)});
    const RowSet with_label =
        RowSet::where(cases_.size, [&](Row row) { return target_.decisions[row] == label; });
    if (with_label.shared_with(made_.rows) == made_.rows.size()) {
      throw InputError(fmt::format("{}: {} in every row, so there is nothing to compare it with",
                                   cases_.source, conclusion_text(conclusion, Wording::spoken)));
    }
    made_.outcomes.push_back(Outcome::of_label(cases_, made_.rows, with_label));
  }

  void ask_for_mean(const Column& column) {
    if (column.kind == Kind::date) {
      throw InputError(fmt::format(
          "column {0} holds dates; name a range of them, as in --target '{1}>=2024-01-01'",
          in_quotes(column.name), column.name));
    }
    const auto is_huge = [](double number) {
      return std::isfinite(number) && std::abs(number) > largest_averaged;
    };
    if (std::ranges::any_of(column.numbers, is_huge)) {
      throw InputError(
          fmt::format("column {} has numbers past {}, which are too large to average; if they mean "
                      "a missing value, name them in --missing",
                      in_quotes(column.name), largest_averaged));
    }
    const auto is_finite = [&](Row row) {
      return std::isfinite(column.numbers[column.codes[row]]);
    };
    keep_only(RowSet::where(cases_.size, is_finite), column.name, "");
    made_.subjects.rules.push_back({.conclusion = {{column.name, Condition::Form::mean}}});
    made_.outcomes.push_back(Outcome::of_numbers(cases_, made_.rows, column));
  }

  const Target& target_;
  const Cases& cases_;
  Job& job_;
  Questions made_;
};

}  // namespace

Questions questions_of(const std::vector<std::string>& target, bool blank_is_no, const Cases& cases,
                       Job& job) {
  const Target found = cases.baskets ? find_target(target, *cases.baskets, cases.taxonomies[0])
                                     : find_target(target, cases.table, cases.taxonomies);
  return QuestionMaker(found, cases, job).make(blank_is_no);
}

}  // namespace roughcut
