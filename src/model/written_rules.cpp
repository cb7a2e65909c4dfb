#include "roughcut/model/written_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/written_ranges.hpp"
#include "roughcut/rules/condition_codes.hpp"
#include "roughcut/rules/rule_text.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

constexpr double most_written_points = 100;

bool passes(const Check& check, const Column& column, Code code) {
  const bool inside =
      code != column.missing && (check.is_range() ? check.holds(column.numbers[code])
                                                  : std::ranges::binary_search(check.values, code));
  return inside != check.unknown;
}

// Whether the check starts to pass somewhere as the column rises, and whether it stops.
std::pair<bool, bool> turns_of(const Check& check, const Column& column) {
  if (check.is_range()) return {std::isfinite(check.low), std::isfinite(check.high)};
  const Code known = column.present_values();
  const bool has_gap = check.values.back() - check.values.front() >= check.values.size();
  return {has_gap || check.values.front() > 0, has_gap || check.values.back() + 1 < known};
}

class RuleBinder {
 public:
  RuleBinder(const RuleSet& rules, std::size_t index, const Training& training,
             const Strings& names, Job& job)
      : rule_(rules.rules[index]),
        training_(training),
        names_(names),
        context_{rules, rules.place(index), AbsentValues::refused, job} {}

  [[nodiscard]] WrittenRule bind() const {
    WrittenRule written{{.conditions = checks_of(rule_.conditions), .is_written = true},
                        context_.place};
    for (const Conditions& block : rule_.blocks) written.rule.blocks.push_back(checks_of(block));
    if (rule_.weights.empty()) {
      written.rule.label = concluded_label();
    } else {
      bind_weights(written);
    }
    check_directions(written.rule);
    return written;
  }

  /// The one label that the rule's weight is for.
  [[nodiscard]] std::optional<Code> weighted_label() const {
    if (rule_.weights.size() != 1) return std::nullopt;
    const std::optional<Condition>& label = rule_.weights[0].label;
    return label ? std::optional(label_of(*label)) : std::nullopt;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw InputError(fmt::format("{}: {}", context_.place, fault));
  }

 private:
  [[nodiscard]] Checks checks_of(const Conditions& conditions) const {
    Checks checks;
    for (const Condition& condition : conditions) checks.push_back(check_of(condition));
    return checks;
  }

  [[nodiscard]] Check check_of(Condition condition) const {
    const Table& table = training_.table;
    if (condition.column == training_.target.name)
      refuse(
          fmt::format("{} is the target, and cannot be a condition", in_quotes(condition.column)));
    const std::size_t index = column_of(condition, names_, table.source, context_.place);
    const Column& column = table.columns[index];
    Check check{.feature = static_cast<std::uint32_t>(index)};
    if (condition.form == Condition::Form::missing) {
      check.unknown = !std::exchange(condition.negated, true);
      if (column.kind == Kind::number || column.kind == Kind::date) return check;
    }
    const std::vector<bool> codes =
        passing_codes(condition, column, training_.taxonomies[index], context_);
    if (condition.form == Condition::Form::range) {
      const auto bounds = bounds_on(column.kind, condition.range);
      if (bounds && bounds->first < bounds->second)
        return {.feature = check.feature, .low = bounds->first, .high = bounds->second};
    }
    for (Code code = 0; code < column.values; ++code) {
      if (codes[code] && code != column.missing) check.values.push_back(code);
    }
    const std::string text = in_quotes(condition_text(condition, Wording::spoken));
    if (check.values.empty()) refuse(fmt::format("no known value meets {}", text));
    if (column.missing && codes[*column.missing])
      refuse(fmt::format("{} takes in missing cells; give 'is missing' a rule of its own", text));
    if (condition.values.size() == 1 && !condition.negated && check.values.size() > 1)
      check.node = condition.values[0];
    return check;
  }

  [[nodiscard]] Code other_label(Code label) const {
    if (training_.target.values != 2)
      refuse("with more than two labels, a rule must name the label that it concludes");
    return 1 - label;
  }

  [[nodiscard]] Code side_of(const Split& split, const Condition& condition) const {
    if (const std::optional<Code> label = label_of_range(split, condition.range)) return *label;
    refuse(fmt::format(
        "the model tells {} from the rest of {}, and {} is neither; conclude one of the two",
        in_quotes(training_.target.label(split.label)), in_quotes(training_.target.name),
        in_quotes(condition_text(condition, Wording::spoken))));
  }

  [[nodiscard]] Code label_of(Condition condition) const {
    const Column& target = training_.target;
    if (folded(condition.column) != folded(target.name)) {
      refuse(fmt::format("the rule concludes something about {}, but the target is {}",
                         in_quotes(condition.column), in_quotes(target.name)));
    }
    if (training_.split && condition.form == Condition::Form::range)
      return side_of(*training_.split, condition);
    if (condition.form != Condition::Form::values || condition.values.size() != 1)
      refuse(fmt::format("a model's rule concludes one label, as in THEN {} = {}", target.name,
                         target.label(0)));
    const bool negated = std::exchange(condition.negated, false);
    condition.exactly = training_.split.has_value();  // A node is one label by now.
    const std::vector<bool> codes = passing_codes(condition, target, std::nullopt, context_);
    const auto label = static_cast<Code>(std::ranges::find(codes, true) - codes.begin());
    if (label == target.values) refuse("its conclusion is none of the labels");
    return negated ? other_label(label) : label;
  }

  [[nodiscard]] Code concluded_label() const {
    if (rule_.conclusion.size() != 1) refuse("a model's rule has one conclusion");
    const Code label = label_of(rule_.conclusion[0]);
    return rule_.less_often ? other_label(label) : label;
  }

  void bind_weights(WrittenRule& written) const {
    if (rule_.in_points != (training_.style == Style::points))
      refuse("some rules have points and others weights; use one or the other");
    std::vector<double> scores(training_.target.values);
    for (const auto& [amount, label] : rule_.weights) {
      if (!label && scores.size() != 2) refuse("say which label each weight is FOR");
      scores[label ? label_of(*label) : training_.event] += amount;
    }
    if (!std::ranges::all_of(scores,
                             [](double score) { return std::abs(score) <= largest_weight; }))
      refuse("a weight is too large");
    written.rule.label = static_cast<Code>(std::ranges::max_element(scores) - scores.begin());
    if (!rule_.in_points) {
      written.rule.scores = std::move(scores);
      return;
    }
    const double points = scores[training_.event] - scores[1 - training_.event];
    if (points != std::round(points) || std::abs(points) > most_written_points)
      refuse(fmt::format("points are whole numbers from -{0} to {0}", most_written_points));
    written.points = static_cast<int>(points);
  }

  void check_directions(const ModelRule& rule) const {
    const auto check_all = [&](const Checks& checks, int sign) {
      for (const Check& check : checks) {
        const int direction = training_.direction(check.feature) * sign;
        const Column& column = training_.table.columns[check.feature];
        const auto [starts, stops] = turns_of(check, column);
        if ((direction > 0 && stops) || (direction < 0 && starts)) {
          refuse(fmt::format("the rule moves the risk against {}, which is in --{}",
                             in_quotes(column.name),
                             direction == sign ? "increasing" : "decreasing"));
        }
      }
    };
    const int sign = rule.label == training_.event ? 1 : -1;
    check_all(rule.conditions, sign);
    for (const Checks& block : rule.blocks) check_all(block, -sign);
  }

  const Rule& rule_;
  const Training& training_;
  const Strings& names_;
  ConditionContext context_;
};

// False if the part has none of some set's values.
bool carry_checks(Checks& checks, const Table& whole, const Table& part) {
  return std::ranges::all_of(checks, [&](Check& check) {
    if (check.is_range()) return true;
    std::vector<Code> values;
    for (const Code value : check.values) {
      const std::string label = whole.columns[check.feature].label(value);
      const Column& column = part.columns[check.feature];
      const std::optional<Code> code = column.find(label);
      if (code && column.label(*code) == label) values.push_back(*code);
    }
    check.values = std::move(values);
    return !check.values.empty();
  });
}

}  // namespace

Style style_of(const RuleSet& rules, Style wanted) {
  for (const Rule& rule : rules.rules) {
    if (!rule.weights.empty()) return rule.in_points ? Style::points : Style::vote;
  }
  return wanted;
}

std::string target_of(const RuleSet& rules, const Table& table) {
  Conditions parts;
  for (const Rule& rule : rules.rules) {
    for (Condition& part : rule.subject()) parts.push_back(std::move(part));
  }
  const auto is_of_first = [&](const Condition& part) {
    return !part.column.empty() && folded(part.column) == folded(parts[0].column);
  };
  if (parts.empty() || !std::ranges::all_of(parts, is_of_first)) {
    throw InputError(fmt::format(
        "{} does not conclude about one column; name the one to predict with --target COL",
        rules.source));
  }
  const Column& column = table.columns[table.column_index(parts[0].column, "--from")];
  std::set<std::string> values;
  std::set<std::string> above;
  for (const Condition& part : parts) {
    values.insert(part.values.begin(), part.values.end());
    if (part.form == Condition::Form::range && !part.range.high)
      above.insert(condition_text(part, Wording::compact));
  }
  if (!above.empty()) return *above.begin();
  if (parts[0].form == Condition::Form::range) return condition_text(parts[0], Wording::compact);
  // The labels of `--target COL=VALUE` are VALUE and `not VALUE`, and a rule may name either.
  constexpr std::string_view rest = "not ";
  for (const std::string& value : values) {
    if (value.starts_with(rest) && !column.find(value))
      return column.name + '=' + value.substr(rest.size());
  }
  const bool has_two_labels = column.present_values() == 2;
  const bool is_node = values.size() == 1 && !column.find(*values.begin());
  return values.size() == 1 && (!has_two_labels || is_node) ? column.name + '=' + *values.begin()
                                                            : column.name;
}

void bind_written_rules(const RuleSet& rules, Training& training, Job& job) {
  if (rules.rules.empty()) throw InputError(fmt::format("{} has no rules", rules.source));
  const Strings names = training.table.names();
  // Of two labels, the last rule says whose risk the others' points or weights are.
  if (training.target.values == 2 && rules.rules.back().conditions.empty()) {
    const RuleBinder last(rules, rules.rules.size() - 1, training, names, job);
    training.event = last.weighted_label().value_or(training.event);
  }
  for (std::size_t index = 0; index < rules.rules.size(); ++index) {
    job.check();
    const RuleBinder binder(rules, index, training, names, job);
    WrittenRule written = binder.bind();
    if (training.written_default && (!adds_weights(training.style) || written.rule.is_default())) {
      binder.refuse("it follows a rule without conditions, which must be the last; move it up");
    }
    if (written.rule.is_default()) {
      training.written_default = std::move(written.rule);
    } else {
      training.written.push_back(std::move(written));
    }
  }
}

void carry_written_rules(const Training& whole, Training& part) {
  part.written_default = whole.written_default;
  for (WrittenRule written : whole.written) {
    if (!carry_checks(written.rule.conditions, whole.table, part.table)) continue;
    std::vector<Checks> blocks;
    for (Checks& block : written.rule.blocks) {
      if (carry_checks(block, whole.table, part.table)) blocks.push_back(std::move(block));
    }
    written.rule.blocks = std::move(blocks);
    if (!written.rule.is_default()) part.written.push_back(std::move(written));
  }
}

bool applies(const ModelRule& rule, const Table& table, Row row) {
  const auto meets = [&](const Checks& checks) {
    return std::ranges::all_of(checks, [&](const Check& check) {
      const Column& column = table.columns[check.feature];
      return passes(check, column, column.codes[row]);
    });
  };
  return meets(rule.conditions) && std::ranges::none_of(rule.blocks, meets);
}

void notice_doubtful_rules(const Training& training, const Model& model, Job& job) {
  constexpr std::size_t most_notices = 10;
  std::size_t notices = 0;
  for (std::size_t index = 0; index < training.written.size() && notices < most_notices; ++index) {
    const ModelRule& rule = model.rules[index];
    std::string doubt;
    if (rule.decided == 0) {
      doubt = rule.covered == 0 ? "no row meets the rule"
                                : "the rule decides none of the rows that meet it";
    } else if (adds_weights(model.style)) {
      if (!training.written[index].points && std::ranges::count(rule.scores, 0) == model.labels())
        doubt = "beside the other rules it tells nothing in its direction, so it adds nothing";
    } else if (model.likeliest_label(rule.scores) != rule.label) {
      doubt = fmt::format("only {} of the {} rows that the rule decides are {}", rule.correct,
                          rule.decided, in_quotes(model.target.values[rule.label]));
    }
    if (doubt.empty()) continue;
    job.notice(fmt::format("{}: {}; it stays as written", training.written[index].place, doubt));
    ++notices;
  }
}

}  // namespace roughcut
