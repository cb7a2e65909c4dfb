#include "roughcut/model/evaluation/pooled_answers.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>

#include "roughcut/job/random.hpp"
#include "roughcut/model/matching/decide.hpp"

namespace roughcut {
namespace {

constexpr std::array blanked_shares{0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9};
/// Enough to measure an accuracy to a fifth of a point.
constexpr Count most_rows_blanked = 100'000;

double share(Count part, Count whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Evenly spaced rows, where a row of weight n stands n times, so that each is blanked on its own.
std::vector<Row> spaced_rows(const TestRows& test, Count total) {
  const Fraction taken{std::min(total, most_rows_blanked), total};
  std::vector<Row> rows;
  Count passed = 0;
  for (Row row = 0; row < test.labels.size(); ++row) {
    passed += test.weight(row);
    rows.resize(taken.at_most_of(passed), row);
  }
  return rows;
}

}  // namespace

PooledAnswers::PooledAnswers(std::vector<std::string> labels, Count seed)
    : labels_(std::move(labels)),
      seed_(seed),
      confusion_(labels_.size(), std::vector<Count>(labels_.size())),
      right_when_blanked_(blanked_shares.size()) {}

double PooledAnswers::add(const Model& model, const TestRows& test, Job& job) {
  const bool is_vote = adds_weights(model.style);
  const Matcher matcher(model, test.cells, job);
  Predictions got = decide(model, matcher, test.labels.size(), {.probabilities = is_vote}, job);
  model_labels_ = model.labels();
  event_ = model.event;

  // A list gives the same probabilities whenever one rule decides, so its rows are merged.
  boost::unordered_flat_map<std::pair<std::uint32_t, Code>, Count> by_rule;
  Count rows = 0;
  Count right = 0;
  for (std::size_t row = 0; row < got.size(); ++row) {
    const Code label = test.labels[row];
    const Count weight = test.weight(row);
    if (weight == 0) continue;
    confusion_[label][got.labels[row]] += weight;
    rows += weight;
    right += label == got.labels[row] ? weight : 0;
    if (is_vote) {
      answers_.push_back({label, weight, &got.probabilities[row * model_labels_]});
    } else {
      by_rule[{got.rules[row], label}] += weight;
    }
  }
  std::vector<double>& kept = probabilities_.emplace_back(std::move(got.probabilities));
  for (std::size_t rule = 0; !is_vote && rule < model.rules.size(); ++rule) {
    const std::vector<double>& scores = model.rules[rule].scores;
    kept.insert(kept.end(), scores.begin(), scores.end());
  }
  for (const auto& [key, weight] : by_rule) {
    answers_.push_back({key.second, weight, &kept[std::size_t{key.first} * model_labels_]});
  }

  add_blanked(model, matcher, test, rows, job);
  ++models_;
  rules_ += model.rule_count();
  conditions_ += model.conditions();
  return share(right, rows);
}

void PooledAnswers::add_blanked(const Model& model, const Matcher& matcher, const TestRows& test,
                                Count rows, Job& job) {
  const std::vector<Row> sample = spaced_rows(test, rows);
  for (std::size_t step = 0; step < blanked_shares.size(); ++step) {
    const RowChoice blanked{sample.size(), sample, blanked_shares[step], scramble(seed_, models_)};
    const std::vector<Code> got = decide_labels(model, matcher, blanked, job);
    Count right = 0;
    for (std::size_t at = 0; at < sample.size(); ++at)
      right += got[at] == test.labels[sample[at]] ? 1 : 0;
    right_when_blanked_[step] +=
        share(right, static_cast<Count>(sample.size())) * static_cast<double>(rows);
  }
}

void PooledAnswers::fill_label(Code label, const Ranking& ranking,
                               Evaluation::Label& figures) const {
  figures.name = labels_[label];
  for (Code other = 0; other < labels_.size(); ++other) {
    figures.rows += confusion_[label][other];
    figures.predicted += confusion_[other][label];
  }
  const Count right = confusion_[label][label];
  if (figures.predicted > 0) figures.precision = share(right, figures.predicted);
  if (figures.rows > 0) figures.recall = share(right, figures.rows);
  if (figures.rows + figures.predicted > 0)
    figures.f1 = share(2 * right, figures.rows + figures.predicted);
  if (!ranking.has_both_sides()) return;
  figures.auc = ranking.auc();
  figures.average_precision = ranking.average_precision();
  figures.roc = ranking.roc();
}

Ranking PooledAnswers::ranking_of(Code label) const {
  std::vector<Scored> scored;
  scored.reserve(answers_.size());
  for (const Answer& answer : answers_) {
    const double score = label < model_labels_ ? answer.probabilities[label] : 0;
    scored.push_back({score, answer.label == label ? answer.weight : -answer.weight});
  }
  return Ranking(std::move(scored));
}

Ranking PooledAnswers::ranking_of_answers() const {
  std::vector<Scored> scored;
  scored.reserve(answers_.size());
  for (const auto& [label, weight, probabilities] : answers_) {
    const double* top = std::max_element(probabilities, probabilities + model_labels_);
    scored.push_back({*top, top - probabilities == label ? weight : -weight});
  }
  return Ranking(std::move(scored));
}

Evaluation PooledAnswers::evaluation(std::optional<double> cost, Job& job) const {
  job.begin("working out the figures");
  Evaluation result{.labels = std::vector<Evaluation::Label>(labels_.size()),
                    .confusion = confusion_};
  std::vector<double> briers(labels_.size());
  job.parallel_for(labels_.size(), [&](std::size_t label, std::size_t /*worker*/) {
    job.check();
    const Ranking ranking = ranking_of(static_cast<Code>(label));
    fill_label(static_cast<Code>(label), ranking, result.labels[label]);
    briers[label] = ranking.brier();
    if (model_labels_ != 2 || label != event_) return;
    result.calibration = ranking.calibration();
    if (cost) result.cost = ranking.cost(*cost);
    if (!ranking.has_both_sides()) return;
    result.event = event_;
    result.tenths = ranking.tenths();
  });
  if (model_labels_ != 2) result.calibration = ranking_of_answers().calibration();
  result.brier =
      model_labels_ == 2 ? briers[event_] : std::accumulate(briers.begin(), briers.end(), 0.0);

  Count right = 0;
  Count commonest = 0;
  double recalls = 0;
  double areas = 0;
  double precisions = 0;
  int with_rows = 0;
  for (Code label = 0; label < labels_.size(); ++label) {
    const Evaluation::Label& figures = result.labels[label];
    result.rows += figures.rows;
    right += confusion_[label][label];
    commonest = std::max(commonest, figures.rows);
    recalls += figures.recall.value_or(0);
    areas += figures.auc.value_or(0);
    precisions += figures.average_precision.value_or(0);
    with_rows += figures.rows > 0 ? 1 : 0;
  }
  result.accuracy = share(right, result.rows);
  result.balanced_accuracy = recalls / with_rows;
  result.baseline_accuracy = share(commonest, result.rows);
  if (with_rows > 1) result.auc = areas / with_rows;
  if (with_rows > 1) result.average_precision = precisions / with_rows;
  if (result.event) result.average_precision = result.labels[event_].average_precision;
  for (const auto& [rows, predicted, observed] : result.calibration)
    result.calibration_error +=
        rows * std::abs(predicted - observed) / static_cast<double>(result.rows);
  result.blanked.push_back({0, result.accuracy});
  for (std::size_t step = 0; step < blanked_shares.size(); ++step) {
    result.blanked.push_back(
        {blanked_shares[step], right_when_blanked_[step] / static_cast<double>(result.rows)});
  }
  result.rules = share(rules_, models_);
  result.conditions = share(conditions_, models_);
  return result;
}

}  // namespace roughcut
