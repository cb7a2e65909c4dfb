#include "roughcut/model/decide.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace roughcut {
namespace {

constexpr std::size_t most_voters_explained = 5;

void decide_by_list(const Model& model, const Matcher& matcher, Blanking blanking, Job& job,
                    Predictions& answers) {
  std::vector<std::pair<Code, double>> verdicts;
  verdicts.reserve(model.rules.size());
  for (const ModelRule& rule : model.rules)
    verdicts.emplace_back(rule.label, rule.scores[rule.label]);
  const bool explain = !answers.explanations.empty();

  const auto answer = [&](std::size_t row, Matcher::Slots slots, std::size_t /*worker*/) {
    std::uint32_t decider = 0;
    matcher.for_each_match(slots, [&](std::uint32_t rule) {
      const auto block = matcher.block_met(slots, rule);
      if (block && explain) answers.explanations[row].blocked.push_back({rule, *block});
      decider = rule;
      return block.has_value();
    });
    answers.rules[row] = decider;
    std::tie(answers.labels[row], answers.confidences[row]) = verdicts[decider];
    if (answers.probabilities.empty()) return;
    std::ranges::copy(model.rules[decider].scores, &answers.probabilities[row * model.labels()]);
  };
  matcher.for_each_row(answers.size(), blanking, job, answer);
}

/// A vote's rules, laid out for adding up.
class Ballot {
 public:
  explicit Ballot(const Model& model) : labels_(model.labels()), rules_(model.rules.size()) {
    leads_.resize(rules_ * labels_);
    if (labels_ <= few_labels) by_label_.resize(rules_ * labels_);
    for (std::size_t rule = 0; rule < rules_; ++rule) {
      const std::vector<double>& scores = model.rules[rule].scores;
      const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / labels_;
      for (Code label = 0; label < labels_; ++label) {
        if (scores[label] != 0)
          weights_.push_back({label, static_cast<double>(whole_weight(scores[label]))});
        if (!by_label_.empty()) by_label_[label * rules_ + rule] = whole_weight(scores[label]);
        if (rule + 1 < rules_) leads_[label * rules_ + rule] = scores[label] - mean;
      }
      first_weight_.push_back(weights_.size());
    }
  }

  void add_up(std::span<const std::uint32_t> voters, double* sums) const {
    if (!by_label_.empty()) {
      for (Code label = 0; label < labels_; ++label) {
        Count sum = 0;
        for (const std::uint32_t rule : voters) sum += by_label_[label * rules_ + rule];
        sums[label] = static_cast<double>(sum);
      }
      return;
    }
    std::fill_n(sums, labels_, 0.0);
    for (const std::uint32_t rule : voters) {
      for (std::size_t at = first_weight_[rule]; at < first_weight_[rule + 1]; ++at) {
        sums[weights_[at].label] += weights_[at].weight;
      }
    }
  }

  /// For each rule, how much more it gives this label than the average one; 0 for the last rule,
  /// which is the same for every row and so explains none.
  [[nodiscard]] const double* leads(Code label) const { return &leads_[label * rules_]; }

 private:
  /// With so few, adding the zeros too is faster than skipping them.
  static constexpr Code few_labels = 4;

  struct Weight {
    Code label;
    double weight;
  };

  Code labels_;
  std::size_t rules_;
  std::vector<Weight> weights_;
  std::vector<std::size_t> first_weight_{0};
  std::vector<Count> by_label_;
  std::vector<double> leads_;
};

/// Turns sums of whole weights into probabilities, and returns the first of the likeliest labels.
Code softmax(std::span<double> sums) {
  const auto best = static_cast<Code>(std::ranges::max_element(sums) - sums.begin());
  const double top = sums[best];
  double total = 0;
  for (double& sum : sums) total += sum = sum == top ? 1 : std::exp((sum - top) / weight_scale);
  for (double& sum : sums) sum /= total;
  return best;
}

std::vector<std::uint32_t> strongest(std::span<const std::uint32_t> voters, const double* leads) {
  std::vector<std::uint32_t> found;
  std::ranges::copy_if(voters, std::back_inserter(found),
                       [&](auto rule) { return leads[rule] > 0; });
  std::ranges::stable_sort(found, std::greater(), [&](auto rule) { return leads[rule]; });
  found.resize(std::min(found.size(), most_voters_explained));
  return found;
}

void decide_by_vote(const Model& model, const Matcher& matcher, Blanking blanking, Job& job,
                    Predictions& answers) {
  const Ballot ballot(model);
  const Code labels = model.labels();
  const bool explain = !answers.explanations.empty();
  const bool has_blocks = matcher.has_blocks();
  // The padding keeps the workers' scratch on separate cache lines.
  const std::size_t voters_each = model.rules.size() + 32;
  const std::size_t sums_each = labels + 16;
  std::vector<std::uint32_t> all_voters(job.threads() * voters_each);
  std::vector<double> all_sums(job.threads() * sums_each);

  const auto answer = [&](std::size_t row, Matcher::Slots slots, std::size_t worker) {
    std::uint32_t* const first = &all_voters[worker * voters_each];
    std::uint32_t* end = first;
    matcher.for_each_match(slots, [&](std::uint32_t rule) {
      const auto block = has_blocks ? matcher.block_met(slots, rule) : std::nullopt;
      if (!block) *end++ = rule;
      if (block && explain) answers.explanations[row].blocked.push_back({rule, *block});
      return true;
    });
    const std::span<const std::uint32_t> voters(first, end);
    const std::span<double> sums(&all_sums[worker * sums_each], labels);
    ballot.add_up(voters, sums.data());
    const Code label = softmax(sums);

    const double* leads = ballot.leads(label);
    std::uint32_t leader = voters.back();
    double lead = 0;
    for (const std::uint32_t rule : voters) {
      leader = leads[rule] > lead ? rule : leader;
      lead = std::max(lead, leads[rule]);
    }
    answers.labels[row] = label;
    answers.confidences[row] = sums[label];
    answers.rules[row] = leader;
    if (explain) answers.explanations[row].voters = strongest(voters, leads);
    if (!answers.probabilities.empty())
      std::ranges::copy(sums, &answers.probabilities[row * labels]);
  };
  matcher.for_each_row(answers.size(), blanking, job, answer);
}

}  // namespace

Predictions decide(const Model& model, const Matcher& matcher, std::size_t rows,
                   const PredictOptions& options, Blanking blanking, Job& job) {
  const std::size_t probabilities = options.probabilities ? rows * model.labels() : 0;
  const std::size_t explanations = options.explain ? rows : 0;
  job.require_memory((rows * 2 + probabilities) * sizeof(double) +
                     explanations * sizeof(Explanation));
  Predictions answers{std::vector<Code>(rows),
                      std::vector<double>(rows),
                      std::vector<std::uint32_t>(rows),
                      std::vector<double>(probabilities),
                      std::vector<Explanation>(explanations),
                      options.probabilities,
                      options.explain};
  (model.style == Style::vote ? decide_by_vote : decide_by_list)(model, matcher, blanking, job,
                                                                 answers);

  if (options.min_confidence) {
    const double least = options.min_confidence->value();
    for (std::size_t row = 0; row < rows; ++row) {
      if (answers.confidences[row] < least) answers.labels[row] = model.labels();
    }
  }
  return answers;
}

}  // namespace roughcut
