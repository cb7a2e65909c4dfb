#include "roughcut/privacy/local/prices/shortlist.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace roughcut::local {

Shortlist::Shortlist(const PricingProblem& problem, const Breadth& breadth)
    : demands_(problem.demands),
      breadth_(breadth),
      beyond_k_(problem.rule.size_for(1) - problem.rule.k),
      chooser_(problem.rule),
      best_scores_(demands_.size() * breadth.per_demand, Chooser::impossible) {}

/// Whether the score is among the demand's best now.
bool Shortlist::enter(std::uint32_t demand, float score) {
  float* const scores = &best_scores_[demand * breadth_.per_demand];
  if (score >= scores[0]) return false;
  std::size_t at = 0;
  for (; at + 1 < breadth_.per_demand && scores[at + 1] > score; ++at) scores[at] = scores[at + 1];
  scores[at] = score;
  return true;
}

float Shortlist::choose(std::span<const Covered> covered) {
  options_.resize(covered.size());
  for (std::size_t at = 0; at < covered.size(); ++at) {
    const Demand& demand = demands_[covered[at].demand];
    options_[at] = {covered[at].reduced, demand.copies, demand.person, covered[at].demand,
                    demand.marked};
  }
  return chooser_.choose(options_);
}

bool Shortlist::may_dilute(std::span<const Covered> covered) {
  return std::ranges::none_of(covered, [&](Covered one) { return demands_[one.demand].marked; }) ||
         choose(covered) < breadth_.most_reduced;
}

void Shortlist::offer(std::span<const Covered> covered) {
  const float reduced = choose(covered);
  if (reduced >= breadth_.most_reduced) return;
  const std::span<const std::uint32_t> taken = chooser_.taken();
  const float score = reduced / std::accumulate(taken.begin(), taken.end(), 0.0F);
  bool leads = false;
  for (std::size_t at = 0; at < taken.size(); ++at) {
    if (taken[at] > 0) leads |= enter(options_[at].place, score);
  }
  if (!leads) return;

  // Some more, marked and not, for when prices have moved.
  const std::size_t more = 6 + taken.size() / 3 + (options_[0].marked != 0 ? 2 * beyond_k_ / 3 : 0);
  std::array<std::size_t, 2> more_left{more, more};
  for (std::size_t at = 0; at < options_.size(); ++at) {
    const Option& option = options_[at];
    const bool is_taken = at < taken.size() && taken[at] > 0;
    if (std::size_t& left = more_left[option.marked]; !is_taken) {
      if (left == 0) continue;
      --left;
    }
    kept_.entries.push_back(
        {option.place, demands_[option.place].price + option.reduced, is_taken});
  }
  kept_.starts.push_back(kept_.entries.size());
  scores_.push_back(score);
}

Candidates Shortlist::finish() {
  Candidates leading;
  for (std::size_t index = 0; index < kept_.size(); ++index) {
    bool leads = false;
    for (Candidates::Entry& entry : kept_[index]) {
      leads |= std::exchange(entry.taken, 0) != 0 &&
               scores_[index] <= best_scores_[entry.demand * breadth_.per_demand];
    }
    if (leads) leading.push_back(kept_[index]);
  }
  return leading;
}

}  // namespace roughcut::local
