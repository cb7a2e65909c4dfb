#include "roughcut/findings/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/findings/inquiry.hpp"
#include "roughcut/findings/questions.hpp"
#include "roughcut/findings/recount.hpp"
#include "roughcut/findings/test_cases.hpp"
#include "roughcut/findings/together.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {
namespace {

std::vector<Attribute> attributes_for(const Questions& questions, const Cases& cases,
                                      const FindingsOptions& options, Job& job) {
  if (cases.baskets) {
    std::vector<bool> set_aside = questions.target_items;
    const std::optional<Taxonomy>& taxonomy = cases.taxonomies[0];
    if (taxonomy) set_aside.resize(taxonomy->size());
    for (const std::string& name : options.must_not_use) {
      const std::vector<bool> named =
          passing_codes(Condition::equals("", name), cases.baskets->items, taxonomy,
                        {{}, "--must-not-use", AbsentValues::refused, job});
      for (Code item = 0; item < named.size(); ++item) {
        if (!named[item]) continue;
        set_aside[item] = true;
        // A node above the item would stand for it.
        for (Node node = item; taxonomy && node != taxonomy->root();)
          set_aside[node = taxonomy->parent(node)] = true;
      }
    }
    return item_attributes(cases, set_aside);
  }
  std::vector<std::size_t> unused = questions.target_columns;
  for (const std::string& name : options.must_not_use) {
    unused.push_back(cases.table.column_index(name, "--must-not-use"));
  }
  for (const Column& column : cases.table.columns) {
    if (column.role != ColumnRole::person) continue;
    job.notice(fmt::format(
        "column {} shows several rows for one person, and each row counts as evidence; where their "
        "rows repeat one fact, keep one row a person",
        in_quotes(column.name)));
  }
  return column_attributes(cases, leave_out_identifiers(cases.table, cases.taxonomies, unused, job),
                           questions.rows, job);
}

// Lists the findings of all the questions. Each has its turn before any has another.
class Rota {
 public:
  Rota(const BinIndex& index, const Cases& cases, const Questions& questions,
       std::size_t most_conditions, Job& job)
      : job_(job) {
    const std::size_t count = questions.outcomes.size();
    // Where one of several labels is rarer, the others are commoner, and that is told instead.
    for (const Outcome& outcome : questions.outcomes) {
      turns_.push_back({{index, cases, outcome, count == 1, count, most_conditions, job}});
    }
  }

  void list(std::size_t most) {
    while (findings_.size() < most) {
      job_.advance(double(findings_.size()) / double(most));
      Turn* best = nullptr;
      const auto claim = [](const Turn& turn) {
        return std::pair(!turn.had_one, turn.next->merit);
      };
      for (Turn& turn : turns_) {
        if (turn.is_stale || (turn.next && !turn.inquiry.is_distinct(*turn.next, findings_))) {
          turn.next = turn.inquiry.propose(findings_);
          turn.is_stale = false;
        }
        if (turn.next && (best == nullptr || claim(turn) > claim(*best))) best = &turn;
      }
      if (best == nullptr) return;
      best->inquiry.accept(*best->next);
      best->had_one = best->is_stale = true;
      findings_.push_back(std::move(*best->next));
      questions_.push_back(static_cast<std::size_t>(best - turns_.data()));
    }
  }

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] std::size_t question_of(std::size_t finding) const { return questions_[finding]; }
  /// As `explained_together` takes them.
  [[nodiscard]] std::vector<double> effects() const {
    return turns_.size() == 1 ? turns_[0].inquiry.fit().effects() : std::vector<double>();
  }

 private:
  struct Turn {
    Inquiry inquiry;
    std::optional<Finding> next;
    bool is_stale = true;
    bool had_one = false;
  };

  Job& job_;
  std::vector<Turn> turns_;
  std::vector<Finding> findings_;
  std::vector<std::size_t> questions_;
};

RuleSet in_words(const Rota& rota, const BinIndex& index, const Cases& cases,
                 const RuleSet& subjects) {
  RuleSet rules = subjects;
  rules.rules.clear();
  const auto conditions_of = [&](const Selectors& selectors) {
    Conditions conditions;
    for (const Selector& each : selectors) {
      conditions.push_back(condition_of(each, index.attributes()[each.attribute], cases, rules));
    }
    return conditions;
  };
  for (const Finding& finding : rota.findings()) {
    Rule rule = subjects.rules[rota.question_of(rules.rules.size())];
    rule.conditions = conditions_of(finding.conditions);
    for (const Selectors& each : finding.exceptions) rule.blocks.push_back(conditions_of(each));
    (rule.is_of_mean() ? rule.conclusion[0].negated : rule.less_often) =
        finding.direction == Direction::down;
    rules.rules.push_back(std::move(rule));
  }
  rules.forms = forms_of(cases.table);
  drop_unused_forms(rules);
  return rules;
}

CountedFindings counted_in(const Cases& cases, const RuleSet& subjects, const RuleSet& rules,
                           std::span<const double> effects, Job& job) {
  Job silent;  // A label that these rows lack shows as a rate of 0.
  return {count_rules_in(subjects, cases, AbsentValues::allowed, silent),
          count_rules_in(rules, cases, AbsentValues::allowed, job),
          explained_together(rules, effects, cases, job)};
}

}  // namespace

void FindingsOptions::declare(Options& options) {
  options.repeated({"target", "COL[=VALUE]",
                    "What to explain: a column's labels or its mean, one value, taxonomy node or "
                    "range such as 'charges>=20000', or a basket item"},
                   target);
  options.add({"top", "N", "List at most N findings"}, top, 1);
  options.add({"max-length", "N", "Most conditions in a finding, up to 3"}, max_length, 1);
  options.list({"must-not-use", "COLS", "Columns, or items, that no condition may use"},
               must_not_use);
  options.choice(
      {"blank-target", "", "Whether a row without a target value is left out, or is a no"},
      blank_target, {"unknown", "no"});
  cases.declare(options);
}

Findings find_findings(const Dataset& data, const Dataset* test, const FindingsOptions& options,
                       Job& job) {
  if (options.top > Count{JointFit::most_findings} || options.max_length > 3) {
    throw InputError(fmt::format(
        "there are at most {} findings, of up to 3 conditions; `rules` lists more and longer rules",
        JointFit::most_findings));
  }
  const Cases cases = read_cases(data, options.cases, job);
  Questions questions = questions_of(
      options.target, options.blank_target == FindingsOptions::BlankTarget::no, cases, job);
  RuleSet& subjects = questions.subjects;
  subjects.missing = options.cases.table.cells.missing;
  subjects.source = "the findings";

  job.begin("seeking findings", "leave columns out with --ignore, or ask for fewer with --top");
  const BinIndex index(attributes_for(questions, cases, options, job), questions.rows, cases.size,
                       job);
  job.require_memory(questions.outcomes.size() * cases.size * sizeof(std::uint32_t));
  Rota rota(index, cases, questions, options.max_length, job);
  rota.list(options.top);

  job.begin("counting the findings");
  const RuleSet rules = in_words(rota, index, cases, subjects);
  Findings result{counted_in(cases, subjects, rules, rota.effects(), job)};
  if (test == nullptr) return result;
  RuleSet all = rules;
  all.rules.insert(all.rules.end(), subjects.rules.begin(), subjects.rules.end());
  result.tested = counted_in(read_test_cases(all, *test, cases, options.cases, job), subjects,
                             rules, rota.effects(), job);
  return result;
}

Findings some_of(Findings all, const std::vector<std::size_t>& places) {
  for (CountedFindings* const counted : {&all.found, all.tested ? &*all.tested : nullptr}) {
    if (counted == nullptr) continue;
    counted->findings = some_of(counted->findings, places);
    counted->together = {};
  }
  return all;
}

}  // namespace roughcut
