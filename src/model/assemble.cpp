#include "roughcut/model/assemble.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "roughcut/model/list_probabilities.hpp"
#include "roughcut/model/matching/point_totals.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/model/writing.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

bool has_times(const Column& column) {
  return column.kind == Kind::date && std::ranges::any_of(column.numbers, [](double seconds) {
           return std::abs(std::fmod(seconds, seconds_per_day)) > 0;
         });
}

void name_columns(const Training& training, Model& model) {
  const Column& target = training.target;
  model.target = {target.name, target.kind, known_labels(target)};
  model.target.split = training.split;
  model.target.writing.conventions = conventions_of(target);
  for (Code label = 0; label < target.values; ++label)
    model.label_spellings.push_back(target.spelling(label));
  model.label_counts = rows_by_value(training.table, target);

  for (const Column& column : training.table.columns)
    model.features.push_back(
        {.name = column.name, .kind = column.kind, .has_times = has_times(column)});
  for (const ModelRule& rule : model.rules) {
    for_each_check(rule, [&](const Check& check) {
      std::vector<std::string>& values = model.features[check.feature].values;
      if (!check.is_range() && values.empty())
        values = known_labels(training.table.columns[check.feature]);
    });
  }
  const std::vector<bool> used = model.used_features();
  for (std::size_t index = 0; index < used.size(); ++index) {
    if (used[index]) model.features[index].writing = writing_of(training.table.columns[index]);
  }
}

Code label_of_vote(const ModelRule& rule) {
  const auto [least, most] =
      std::pair(std::ranges::min_element(rule.scores), std::ranges::max_element(rule.scores));
  const bool against = !rule.is_default() && -*least > *most;
  return static_cast<Code>((against ? least : most) - rule.scores.begin());
}

/// The event has all of a scorecard's weights, so there it is the difference that is added.
void add_class_weights(Model& model) {
  const double base = model.style == Style::points ? model.class_weight(1 - model.event) : 1;
  for (Code label = 0; label < model.labels(); ++label)
    model.rules.back().scores[label] += std::log(model.class_weight(label) / base);
}

}  // namespace

void set_counts(Model& model, std::span<const LabelCounts> all_counts) {
  const Style style = model.style;
  for (std::size_t index = 0; index < model.rules.size(); ++index) {
    ModelRule& rule = model.rules[index];
    const auto counts = all_counts.subspan(index * model.labels(), model.labels());
    if (adds_weights(style)) {
      for (double& weight : rule.scores)
        weight = static_cast<double>(whole_weight(weight)) / weight_scale;
      rule.label = style == Style::points && !rule.is_default() ? model.event : label_of_vote(rule);
    }
    rule.count = counts[rule.label].covered;
    rule.correct = counts[rule.label].decided;
    rule.covered = rule.decided = 0;
    for (const LabelCounts& of_label : counts) {
      rule.covered += of_label.covered;
      rule.decided += of_label.decided;
    }
    if (adds_weights(style) && rule.is_against()) {
      rule.count = rule.covered - rule.count;
      rule.correct = rule.decided - rule.correct;
    }
  }
  if (!adds_weights(style)) set_list_probabilities(model, all_counts);
}

Model assemble(const Training& training, std::vector<ModelRule> rules, Job& job, double point) {
  if (rules.empty() || !rules.back().is_default()) {
    throw std::logic_error("a model must end in a rule without conditions or blocks");
  }
  job.begin("counting the rules' rows");
  Model model{
      .style = training.style, .rules = std::move(rules), .event = training.event, .point = point};
  name_columns(training, model);
  if (std::ranges::count(training.label_weights, 1) != model.labels())
    model.class_weights = training.label_weights;
  if (adds_weights(model.style)) add_class_weights(model);
  const std::vector<FeatureCells> cells = cells_of(model, training.table);
  const std::vector<Code>& labels = training.target.codes;
  set_counts(model, count_rule_rows(model, cells, labels, training.table.weights, job));
  if (model.style == Style::points)
    set_totals(model, count_totals(model, cells, labels, training.table.weights, job));
  return model;
}

}  // namespace roughcut
