#include "roughcut/model/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "roughcut/model/writing.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

Range range_of(const Feature& feature, const Check& check) {
  const auto set = [](double bound, std::optional<double>& shown) {
    constexpr std::size_t many_digits = 5;
    if (std::isinf(bound)) return false;
    const double below = std::nextafter(bound, -Check::unbounded);
    const bool is_next = format_number(below).size() + many_digits <= format_number(bound).size();
    shown = is_next ? below : bound;
    return is_next;
  };
  Range range{.kind = feature.kind};
  range.includes_low = !set(check.low, range.low);
  range.includes_high = set(check.high, range.high);
  return range;
}

Condition condition_of(const Model& model, const Check& check) {
  const Feature& feature = model.features[check.feature];
  if (check.unknown) return Condition::missing(feature.name);
  if (check.is_range()) return Condition::within(feature.name, range_of(feature, check));
  if (!check.node.empty()) return Condition::equals(feature.name, check.node);
  const std::size_t left_out = feature.values.size() - check.values.size();
  if (left_out == 0 && check.values.size() > 1) return Condition::known(feature.name);
  Condition condition{.column = feature.name,
                      .negated = written_by_exception(check.values.size(), left_out)};
  if (!condition.negated) {
    for (const Code value : check.values) condition.values.push_back(feature.values[value]);
    return condition;
  }
  for (Code value = 0; value < feature.values.size(); ++value) {
    if (!std::ranges::binary_search(check.values, value))
      condition.values.push_back(feature.values[value]);
  }
  return condition;
}

Conditions conditions_of(const Model& model, const Checks& checks) {
  Conditions conditions;
  conditions.reserve(checks.size());
  for (const Check& check : checks) conditions.push_back(condition_of(model, check));
  return conditions;
}

Condition label_condition(const Model& model, Code label) {
  const std::optional<Split>& split = model.target.split;
  const std::string_view pattern =
      split && split->kind == Kind::number ? std::string_view(split->pattern) : "";
  const bool or_equal = pattern.find('=') == 1;
  const auto bound = pattern.find_first_of("<>") == 0
                         ? parse_number(pattern.substr(or_equal ? 2 : 1))
                         : std::nullopt;
  const bool is_own = !split || label == split->label;
  if (!bound) {
    Condition named =
        Condition::equals(model.target.name, model.target.values[is_own ? label : split->label]);
    named.negated = !is_own;
    return named;
  }
  Range range{.includes_low = or_equal == is_own, .includes_high = or_equal == is_own};
  (pattern.starts_with('>') == is_own ? range.low : range.high) = bound;
  return Condition::within(model.target.name, range);
}

Rule rule_of(const Model& model, const ModelRule& rule) {
  Rule worded{conditions_of(model, rule.conditions), {label_condition(model, rule.label)}};
  if (rule.is_against() && worded.conclusion[0].form == Condition::Form::range) {
    worded.conclusion = {label_condition(model, 1 - rule.label)};
  } else {
    worded.conclusion[0].negated ^= rule.is_against();
  }
  for (const Checks& block : rule.blocks) worded.blocks.push_back(conditions_of(model, block));
  if (!rule.is_default()) return worded;
  const bool stands_alone = adds_weights(model.style) || model.rules.size() == 1;
  worded.opening = stands_alone ? Rule::Opening::by_default : Rule::Opening::otherwise;
  return worded;
}

Rule weighted_rule_of(const Model& model, const ModelRule& rule) {
  Rule worded = rule_of(model, rule);
  worded.conclusion.clear();
  if (model.style == Style::points) {
    worded.weights = {{static_cast<double>(model.points(rule))}};
    worded.in_points = true;
    return worded;
  }
  const auto weight_of = [&](Code label) {
    const Count added = rule.is_default() ? whole_weight(std::log(model.class_weight(label))) : 0;
    return whole_weight(rule.scores[label]) - added;
  };
  for (Code label = 0; label < model.labels(); ++label) {
    Count weight = weight_of(label);
    // Of two labels only the difference counts, and it is told as the event's.
    if (model.labels() == 2) weight = label == model.event ? weight - weight_of(1 - label) : 0;
    if (weight != 0)
      worded.weights.push_back(
          {static_cast<double>(weight) / weight_scale, label_condition(model, label)});
  }
  if (worded.weights.empty())
    worded.weights = {{0, label_condition(model, model.labels() == 2 ? model.event : rule.label)}};
  std::ranges::stable_sort(worded.weights, std::greater(),
                           [](const Rule::Weight& weight) { return std::abs(weight.amount); });
  return worded;
}

RuleSet rule_set_of(const Model& model) {
  RuleSet set{.missing = model.missing};
  std::set<std::pair<std::uint32_t, std::string>> defined;
  for (const ModelRule& rule : model.rules) {
    set.rules.push_back(adds_weights(model.style) ? weighted_rule_of(model, rule)
                                                  : rule_of(model, rule));
    for_each_check(rule, [&](const Check& check) {
      if (check.node.empty() || !defined.emplace(check.feature, check.node).second) return;
      const Feature& feature = model.features[check.feature];
      auto& values =
          set.definitions.emplace_back(RuleSet::Definition{feature.name, check.node}).values;
      for (const Code value : check.values) values.push_back(feature.values[value]);
    });
  }
  // A value may have the name of a node.
  const auto mark_values = [&](const Checks& checks, Conditions& conditions) {
    for (std::size_t at = 0; at < checks.size(); ++at) {
      conditions[at].exactly = checks[at].node.empty() &&
                               std::ranges::any_of(conditions[at].values, [&](const auto& value) {
                                 return defined.contains({checks[at].feature, value});
                               });
    }
  };
  for (std::size_t at = 0; at < set.rules.size(); ++at) {
    mark_values(model.rules[at].conditions, set.rules[at].conditions);
    for (std::size_t block = 0; block < set.rules[at].blocks.size(); ++block)
      mark_values(model.rules[at].blocks[block], set.rules[at].blocks[block]);
  }
  if (const std::optional<Split>& split = model.target.split; split && split->pattern.empty()) {
    const std::string& named = model.target.values[split->label];
    if (split->values != std::vector{named})
      set.definitions.push_back({model.target.name, named, split->values});
  }
  // A scorecard's last rule adds no points, but says what they are for.
  if (model.style == Style::points)
    set.rules.back().weights = {{0, label_condition(model, model.event)}};
  for (const Feature& feature : model.features) add_form(set, form_of(feature));
  return set;
}

}  // namespace roughcut
