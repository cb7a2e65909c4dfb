#include "roughcut/privacy/local/prices/relaxation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "roughcut/privacy/local/greedy.hpp"
#include "roughcut/privacy/local/prices/assignment.hpp"
#include "roughcut/privacy/local/prices/candidate_search.hpp"

namespace roughcut::local {
namespace {

/// A search for candidates, and the rounds that then bring prices near their level.
struct Generation {
  Breadth breadth;
  int rounds = 0;
  float step = 0;
};

// The constants here come from runs on a census and a hospital table. They affect the loss and the
// time, never the safety. Work is in looks at a demand, for each demand.

constexpr Breadth narrow{.most_reduced = 0.3F, .most_for_a_copy = 1, .per_demand = 6};
constexpr Breadth broad{.most_reduced = 0.5F, .most_for_a_copy = 1.3F, .per_demand = 12};
/// The third takes about 8% off the loss.
constexpr std::array first_generations{Generation{narrow, 8, 0.04F}, Generation{narrow, 30, 0.08F},
                                       Generation{narrow, 20, 0.05F}};
/// Below this effort these take their place, in two thirds of the time, and lose 2% more.
constexpr double effort_for_first = 0.25;
constexpr Breadth narrowest{.most_reduced = 0.15F, .most_for_a_copy = 0.7F, .per_demand = 2};
constexpr std::array quick_generations{Generation{narrowest, 8, 0.04F},
                                       Generation{narrowest, 12, 0.12F},
                                       Generation{narrowest, 4, 0.05F}};
/// One more at this effort, and each time that it doubles. The first takes up to 1% off the loss,
/// and the next 5% with much to dilute.
constexpr double effort_for_more = 0.75;
constexpr Generation later_generation{broad, 50, 0.025F};
constexpr float first_penalty = 0.08F;
/// A search that needs more is so slow that annealing does better in the time.
constexpr double work_for_a_search = 2000;
/// No later generation starts once the searches have taken this much.
constexpr double work_for_all_searches = 2000;
/// After a search that takes more, the whole of each price is held back, which about halves the
/// work and loses up to 2% more.
constexpr double work_of_a_costly_search = 300;
constexpr float usually_held_back = 0.6F;
/// It also bounds the number of rounds. Half as much loses 0.5%, and twice as much gains 0.2%.
constexpr double work_for_conflicts = 1600;
/// Dilution reaches across the whole set, so its prices take longer to spread.
constexpr double effort_for_dilution = 6;

/// The more copies share a group's cost, the less it can spend on any one.
Breadth for_size(Breadth breadth, Count k) {
  constexpr float usual_k = 5;
  const float share = std::min(usual_k / static_cast<float>(k), 1.0F);
  breadth.most_reduced *= share;
  breadth.most_for_a_copy *= share;
  return breadth;
}

double with_dilution(double effort, const PricingProblem& problem) {
  return effort *
         (1 + effort_for_dilution * std::min(std::sqrt(effort), 1.0) * problem.share_diluting);
}

std::vector<Generation> generations_for(const PricingProblem& problem, double effort) {
  if (effort < effort_for_first) return {quick_generations.begin(), quick_generations.end()};
  std::vector generations(first_generations.begin(), first_generations.end());
  const double doublings = std::log2(2 * with_dilution(effort, problem) / effort_for_more);
  if (doublings < 1) return generations;
  generations.insert(generations.end(), static_cast<std::size_t>(doublings), later_generation);
  // No search waits for the last prices.
  generations.back().rounds = 5;
  return generations;
}

/// Whether there were few enough candidates to search.
bool generate_candidates(PricingProblem& problem, Assignment& assignment, double effort,
                         const Deadline& deadline, Job& job) {
  const double most_work = work_for_a_search * std::max(with_dilution(effort, problem), 1.0);
  const std::vector<Generation> generations = generations_for(problem, effort);
  const CandidateSearch search(problem);
  double work = 0;
  bool is_costly = effort < effort_for_first;
  for (std::size_t index = 0; index < generations.size(); ++index) {
    if (index >= first_generations.size() && work > work_for_all_searches * effort) break;
    const Generation& generation = generations[index];
    Breadth breadth = for_size(generation.breadth, problem.rule.k);
    breadth.held_back = is_costly ? 1 : usually_held_back;
    assignment.prices().publish(problem.demands);
    // A first search, at low prices, is short unless the later ones are hopeless.
    const double share = index == 0 ? 0.4 : 1;
    const std::optional<FoundCandidates> found =
        search.run(breadth, share * most_work, deadline, job);
    if (!found) return index >= 2;
    work += found->work;
    is_costly |= found->work > share * work_of_a_costly_search * std::max(effort, 1.0);
    assignment.admit(found->candidates);
    for (int round = 0; round < generation.rounds && !deadline.passed(); ++round) {
      job.check_all_but_time();
      assignment.run({.step = generation.step, .penalty = first_penalty});
    }
  }
  return true;
}

/// Slow rounds with a growing penalty, until no conflict is left or the rounds or work are spent.
void end_conflicts(Assignment& assignment, double demands, double effort, const Deadline& deadline,
                   Job& job) {
  const double rounds = work_for_conflicts * effort;
  const double most_work = rounds * demands;
  const double work_before = assignment.work();
  Round round;
  double done = 0;
  for (int number = 1; done < 1; ++number) {
    job.check_all_but_time();
    const double spent = (assignment.work() - work_before) / most_work;
    const double before =
        std::exchange(done, std::max(done, deadline.progress(std::max(number / rounds, spent))));
    // Where the work pays for only a few rounds, prices must move further in each.
    round = {.step = static_cast<float>(std::clamp<double>(7 * (done - before), 0.018, 0.06)),
             .penalty = static_cast<float>(std::lerp(0.065, 0.13, done * done)),
             .growth = static_cast<float>(65 * (done - before))};
    assignment.run(round);
    // The first round has yet to show the conflicts that the newest candidates bring.
    if (assignment.conflicts() == 0 && number > 1) break;
  }
  // Candidates give up what is taken twice, and take what is free at a growing discount.
  round = {.penalty = round.penalty, .may_share = false};
  for (int number = 0; number < 6; ++number) {
    round.penalty *= 1.3F;
    assignment.run(round);
  }
}

}  // namespace

std::optional<Groups> regroup_by_prices(const Units& units, const Groups& start, double effort,
                                        const Deadline& deadline, Job& job) {
  for (Unit unit = 0; unit < units.size(); ++unit) {
    if (units.copies(unit) > std::numeric_limits<std::int32_t>::max()) return std::nullopt;
  }
  PricingProblem problem(units, start);
  Assignment assignment(problem);
  if (!generate_candidates(problem, assignment, effort, deadline.share(0.8), job))
    return std::nullopt;
  end_conflicts(assignment, static_cast<double>(problem.demands.size()),
                with_dilution(effort, problem), deadline.share(1), job);
  auto [groups, free] = assignment.groups();
  return place_leftovers(units, std::move(groups), std::move(free), job);
}

}  // namespace roughcut::local
