#include "roughcut/present/model_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/files/escape.hpp"
#include "roughcut/model/importance.hpp"
#include "roughcut/model/wording.hpp"
#include "roughcut/present/risk_table.hpp"
#include "roughcut/present/text_grid.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

double share(Count part, Count whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

const std::string& style_name(const Model& model) {
  return style_names()[static_cast<std::size_t>(model.style)];
}

std::string counts_text(Count count, Count covered) {
  return fmt::format("{}, {} of {}", percent(share(count, covered)), grouped(count),
                     grouped(covered));
}

// A file of rules does not hold them.
std::string class_weights_advice(const Model& model) {
  std::string options;
  for (Code label = 0; label < model.class_weights.size(); ++label) {
    options += " --class-weight " + shell_word(fmt::format("{}={:.6g}", model.target.values[label],
                                                           model.class_weights[label]));
  }
  return options.empty() ? "" : " For the same answers, add" + options;
}

std::string event_text(const Model& model) {
  return condition_text(label_condition(model, model.event), Wording::spoken);
}

double event_share(const Model& model, const ModelRule& rule) {
  return share(events_of(model, rule), rule.decided);
}

// What the training rows say of a rule. Validity alone counts rows that another rule decides.
std::string evidence_text(const Model& model, const ModelRule& rule) {
  if (model.style == Style::validity) return counts_text(rule.count, rule.covered);
  if (rule.decided == 0) {
    return adds_weights(model.style) || rule.is_written ? "no rows"
                                                        : "stands by for unknown values";
  }
  if (adds_weights(model.style)) {
    return model.labels() == 2 ? counts_text(events_of(model, rule), rule.decided)
                               : counted(rule.decided, "row");
  }
  return counts_text(rule.correct, rule.decided);
}

// A vote's rule shows its few largest weights, to two decimals.
Rule shown_rule(const Model& model, const ModelRule& rule) {
  constexpr std::size_t most_shown = 4;
  if (!adds_weights(model.style)) return rule_of(model, rule);
  Rule shown = weighted_rule_of(model, rule);
  shown.weights.resize(std::min(shown.weights.size(), most_shown));
  for (Rule::Weight& weight : shown.weights) weight.amount = std::round(weight.amount * 100) / 100;
  return shown;
}

std::string rule_line(const Model& model, const ModelRule& rule) {
  const Rule shown = shown_rule(model, rule);
  const std::string evidence = evidence_text(model, rule);
  if (model.style == Style::validity && !rule.blocks.empty()) {
    return for_terminal(fmt::format("{} ({}) UNLESS {}", rule_name(shown, Wording::spoken),
                                    evidence, blocks_text(shown.blocks, Wording::spoken)));
  }
  // What is no share follows as a comment, so that the line can be pasted into a file of rules.
  const bool has_share = evidence.find('%') != std::string::npos;
  std::string line =
      rule_text(shown, Wording::spoken) + (has_share ? " (" + evidence + ')' : "  # " + evidence);
  if (model.style == Style::compact && model.labels() == 2 && rule.label != model.event &&
      rule.correct < rule.decided)
    line += fmt::format("  # risk {}", percent(event_share(model, rule)));
  return for_terminal(line);
}

std::string risk_text(const Model& model) {
  TextGrid grid{{"Total", "Risk", "Rows", "With " + event_text(model)}};
  for (const auto& [total, risk, rows, events] : risk_table(model))
    grid.push_back({total, risk, grouped(rows), rows == 0 ? "-" : percent(share(events, rows))});
  return grid_text(grid);
}

// A rare event may be likelier than usual in many rows, and the likelier label in none.
std::string advice_text(const Model& model) {
  if (model.labels() != 2 || model.rules.size() == 1 || model.style == Style::vote) return "";
  const bool is_answered =
      model.style == Style::points
          ? !model.totals.empty() && model.totals.back().total >= model.deciding_total()
          : std::ranges::count(model.rules, model.event, &ModelRule::label) > 0;
  if (is_answered) return "";
  return '\n' +
         paragraph(fmt::format("No row is likely enough to be answered {}. Rank rows by predict "
                               "--probabilities, or lower the threshold with --class-weight.",
                               event_text(model)));
}

std::string as_text(const Model& model) {
  constexpr std::size_t most_shown = 25;
  const bool is_points = model.style == Style::points;
  std::string text =
      for_terminal(model_headline(model)) + '\n' + paragraph(model_method(model)) + '\n';
  const std::vector<std::size_t> order = rules_by_importance(model);
  const std::size_t last = order.size() - 1;
  const std::size_t shown =
      model.style == Style::compact || is_points ? last : std::min(last, most_shown);
  const std::size_t width = std::to_string(order.size()).size();
  const auto add = [&](std::size_t rule) {
    text += fmt::format("{:>{}}. {}\n", rule + 1, width, rule_line(model, model.rules[rule]));
  };
  std::for_each_n(order.begin(), shown, add);
  if (shown < last) {
    text += fmt::format("{:>{}}  ... and {} more; --format csv lists all\n", "", width,
                        grouped(static_cast<Count>(last - shown)));
  }
  if (!is_points) add(last);
  return text + (is_points ? '\n' + risk_text(model) : "") + advice_text(model);
}

std::string as_csv(const Model& model) {
  const bool is_vote = adds_weights(model.style);
  std::string text =
      "conditions,conclusion,count,covered,support,confidence,lift,blocks,decided,correct";
  for (Code label = 0; is_vote && label < model.labels(); ++label) {
    append_csv_cell(text += ',', "weight_" + model.label_spellings[label]);
  }
  text += model.style == Style::points ? ",points\n" : "\n";
  const Count rows = model.training_rows();
  for (const ModelRule& rule : model.rules) {
    const Count labelled = model.label_counts[rule.label];
    const Count agreeing = rule.is_against() ? rows - labelled : labelled;
    const double confidence = share(rule.count, rule.covered);
    const Rule worded = rule_of(model, rule);
    append_inert_csv_cell(text, conditions_text(worded.conditions, Wording::compact));
    append_inert_csv_cell(text += ',', conclusion_text(worded, Wording::compact));
    text += fmt::format(",{},{},{:.6g},{:.6g},{:.6g},", rule.count, rule.covered,
                        share(rule.count, rows), confidence,
                        rule.count == 0 ? 0 : confidence / share(agreeing, rows));
    append_inert_csv_cell(text, blocks_text(worded.blocks, Wording::compact));
    text += fmt::format(",{},{}", rule.decided, rule.correct);
    for (Code label = 0; is_vote && label < model.labels(); ++label)
      text += fmt::format(",{}", rule.scores[label]);
    if (model.style == Style::points) text += fmt::format(",{}", model.points(rule));
    text += '\n';
  }
  return text;
}

std::string as_json(const Model& model) {
  std::string text = fmt::format(R"({{"style": "{}", "target": )", style_name(model));
  append_json_string(text, model.target.name);
  return text + fmt::format(R"(, "labels": {}, "rows": {}, "rules": {}, "conditions": {}}})"
                            "\n",
                            model.labels(), model.training_rows(), model.rule_count(),
                            model.conditions());
}

}  // namespace

std::string model_text(const Model& model, Format format) {
  return format == Format::text  ? as_text(model)
         : format == Format::csv ? as_csv(model)
                                 : as_json(model);
}

std::string model_rules_text(const Model& model) {
  RuleSet rules = rule_set_of(model);
  std::vector<std::string> comments;
  comments.reserve(model.rules.size());
  for (const ModelRule& rule : model.rules) comments.push_back(evidence_text(model, rule));
  return fmt::format("{}\n{}\n{}\n\n{}", comment_text(model_headline(model)),
                     comment_text(model_method(model)),
                     comment_text("Edit the rules, and learn --from this file counts them afresh." +
                                  class_weights_advice(model)),
                     rules_file_text(rules, comments));
}

Count events_of(const Model& model, const ModelRule& rule) {
  return (rule.label == model.event) != rule.is_against() ? rule.correct
                                                          : rule.decided - rule.correct;
}

std::string model_method(const Model& model) {
  if (model.style == Style::points) {
    const Count deciding = model.deciding_total();
    return fmt::format(
        "Add up the points of the rules that match. The total gives the risk of {}, which is {} in "
        "all rows; after each rule is the rate in its own.{}",
        event_text(model), percent(share(model.label_counts[model.event], model.training_rows())),
        deciding > model.total_range().second
            ? ""
            : fmt::format(" It is the answer from a total of {}.", deciding));
  }
  std::string text =
      model.style == Style::vote
          ? "The rules that match and are not blocked add their weights; the largest sum wins."
          : "The first rule that matches and is not blocked decides.";
  if (model.style == Style::compact) text += " Counts are of the rows that it decides.";
  if (model.labels() != 2)
    return text + (model.class_weights.empty() ? "" : " The labels have weights.");
  if (model.style == Style::compact)
    text += fmt::format(" The risk is that of {}.", event_text(model));
  if (model.style == Style::vote)
    text += fmt::format(" After each rule is its rate of {}.", event_text(model));
  if (model.class_weights.empty()) return text;
  const double other = model.class_weight(1 - model.event);
  return text + fmt::format(" By the class weights, {} is the answer from a risk of {}.",
                            event_text(model),
                            percent(other / (other + model.class_weight(model.event))));
}

std::string model_headline(const Model& model) {
  return fmt::format("A {} model of {}, learned from {}: {} with {}.", style_name(model),
                     model.target.name, counted(model.training_rows(), "row"),
                     counted(model.rule_count(), "rule"), counted(model.conditions(), "condition"));
}

std::string weights_text(const Model& model, const ModelRule& rule) {
  return conclusion_text(shown_rule(model, rule), Wording::spoken);
}

std::vector<std::size_t> rules_by_importance(const Model& model) {
  std::vector<std::size_t> order(model.rules.size());
  std::iota(order.begin(), order.end(), 0);
  if (model.style != Style::vote) return order;
  const std::vector<double> movement = rule_importances(model);
  std::stable_sort(order.begin(), order.end() - 1,
                   [&](std::size_t a, std::size_t b) { return movement[a] > movement[b]; });
  return order;
}

}  // namespace roughcut
