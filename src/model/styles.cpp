#include "roughcut/model/styles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/assemble.hpp"
#include "roughcut/model/learners/compact.hpp"
#include "roughcut/model/learners/logistic.hpp"
#include "roughcut/model/learners/points.hpp"
#include "roughcut/model/learners/vote.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/model/validity.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

// Without weights of its own, the last rule starts every row at the labels' shares.
std::vector<ModelRule> vote_as_written(const Training& training) {
  std::vector<ModelRule> rules;
  rules.reserve(training.written.size() + 1);
  for (const WrittenRule& written : training.written) rules.push_back(written.rule);
  std::vector<double>& scores =
      rules.emplace_back(training.written_default.value_or(ModelRule())).scores;
  if (!scores.empty()) return rules;
  for (const Count rows : rows_by_value(training.table, training.target))
    scores.push_back(std::log(static_cast<double>(rows) + 0.5));
  return rules;
}

void check_fittable(const Training& training) {
  if (training.target.values == 2 && training.written.size() <= learners::most_terms) return;
  throw InputError(fmt::format(
      "weights and points can be fitted to at most {} written rules, for two labels; use --style "
      "compact, or write every rule's weights and leave out --extend",
      learners::most_terms));
}

std::vector<ModelRule> rules_of_vote(const Training& training, Job& job) {
  const auto has_weights = [](const WrittenRule& written) { return !written.rule.scores.empty(); };
  if (!training.learns_rules && std::ranges::all_of(training.written, has_weights))
    return vote_as_written(training);
  const bool is_small = training.target.values == 2 &&
                        training.limits.max_rules.value_or(most_rules_of_a_small_vote + 1) <=
                            most_rules_of_a_small_vote;
  if (training.written.empty() && !is_small) return learn_vote(training, job);
  check_fittable(training);
  return learn_small_vote(training, job);
}

Model learn_scorecard(const Training& training, const LearnOptions& /*options*/, Job& job,
                      bool /*announce*/) {
  check_fittable(training);
  Scorecard card = learn_points(training, job);
  return assemble(training, std::move(card.rules), job, card.point);
}

template <std::vector<ModelRule> (*find_rules)(const Training&, Job&)>
Model assembled(const Training& training, const LearnOptions& /*options*/, Job& job,
                bool /*announce*/) {
  return assemble(training, find_rules(training, job), job);
}

struct Learner {
  const char* style;
  enum class Decides { first_match, sum_of_weights } decides;
  Model (*learn)(const Training&, const LearnOptions&, Job&, bool announce);
};

using enum Learner::Decides;

/// A Style is a place in this list. One that no other code asks about needs no enumerator.
constexpr std::array learners_by_style{
    Learner{"compact", first_match, assembled<learn_compact>},
    Learner{"vote", sum_of_weights, assembled<rules_of_vote>},
    Learner{"validity", first_match, learn_validity},
    Learner{"points", sum_of_weights, learn_scorecard},
};

}  // namespace

bool adds_weights(Style style) {
  return learners_by_style[static_cast<std::size_t>(style)].decides == sum_of_weights;
}

const std::vector<std::string>& style_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all(learners_by_style.size());
    std::ranges::transform(learners_by_style, all.begin(), &Learner::style);
    return all;
  }();
  return names;
}

Model learn_style(const Training& training, const LearnOptions& options, Job& job, bool announce) {
  job.begin("learning the rules", "set --max-rules");
  return learners_by_style[static_cast<std::size_t>(training.style)].learn(training, options, job,
                                                                           announce);
}

}  // namespace roughcut
