#include "roughcut/privacy/local/auction/auction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "roughcut/privacy/local/auction/bidding.hpp"
#include "roughcut/privacy/local/auction/settle.hpp"
#include "roughcut/privacy/local/auction/tuple_search.hpp"

namespace roughcut::local {
namespace {

// Prices, steps and inertia are multiples of what a unit pays in the start. The numbers in this
// file come from runs on census and hospital tables; they affect the loss, never the safety.

constexpr double steadying_work_per_lot = 250;
constexpr double closing_work_per_lot = 6000;
constexpr double trial_work_per_lot = 900;
constexpr double closing_rounds = 7000;
constexpr double least_pace = 0.1;
constexpr std::size_t most_columns = 64;

/// A search for tuples, and the rounds that then bring prices near their level.
struct Opening {
  Breadth breadth;
  int quick_rounds = 0;
  float step = 0;
  int steadying_rounds = 0;  ///< The next search gets the mean of their prices.
};

constexpr Breadth narrow{.most_deficit = 0.15F, .filler_loss = 0.7F, .per_lot = 3};
constexpr Breadth broad{.most_deficit = 0.6F, .filler_loss = 1.4F, .per_lot = 16};

std::vector<Opening> openings_at(double pace) {
  if (pace <= 0.5) return {{narrow, 8, 0.04F}, {narrow, 30, 0.08F}, {narrow, 20, 0.05F}};
  std::vector<Opening> openings{{narrow, 8, 0.04F}, {narrow, 25, 0.08F}, {narrow, 25, 0.06F, 40}};
  // With time to spare, prices get longer to spread between distant rows.
  const auto repeats = static_cast<std::size_t>(std::log2(std::max(pace, 1.0)));
  openings.insert(openings.end(), repeats, {.breadth = broad, .steadying_rounds = 60});
  openings.push_back({broad});
  return openings;
}

void find_price_level(const Opening& opening, double lots, Bidding& bidding, Job& job) {
  for (int round = 0; round < opening.quick_rounds && !job.out_of_time(); ++round) {
    bidding.run({.step = opening.step, .inertia = 0.08F, .leniency = 1}, job);
  }
  bidding.stock().anchor_prices(1, 0);
  const double most_work = static_cast<double>(bidding.work()) + steadying_work_per_lot * lots;
  for (int round = 1; round <= opening.steadying_rounds && !job.out_of_time(); ++round) {
    bidding.run({.step = 0.025F, .inertia = 0.06F, .leniency = 1}, job);
    bidding.stock().anchor_prices(2 / static_cast<float>(round + 1), 0);
    if (static_cast<double>(bidding.work()) > most_work) return;
  }
}

/// A search that ends often cuts the loss by a tenth or more, so it gets as much as a second of
/// work even where the lots are not many.
double search_work(double lots) {
  return std::clamp(6e7, 1500 * lots, 3200 * lots);
}

/// Whether there were few enough tuples to search.
bool open_bidding(Market& market, Bidding& bidding, double pace, Job& job) {
  constexpr std::size_t fewest_searches = 3;
  const auto lots = static_cast<double>(market.lots.size());
  const double most_work = search_work(lots) * std::max(pace, 1.0);
  // Among few lots, a first search at low prices is very short unless the later ones are hopeless.
  constexpr double few_lots = 750;
  const double first_share = std::clamp(std::pow(lots / few_lots, 1.5), 0.06, 1.0);
  const std::vector<Opening> openings = openings_at(pace);
  for (std::size_t index = 0; index < openings.size(); ++index) {
    bidding.stock().publish(market);
    const std::optional<Tuples> tuples = find_tuples(
        market, openings[index].breadth, most_work * (index == 0 ? first_share : 1), job);
    if (!tuples) return index >= fewest_searches;
    bidding.admit(*tuples);
    find_price_level(openings[index], lots, bidding, job);
  }
  return true;
}

/// The second half of the closing gains about a thousandth. A table goes without it if it would
/// otherwise be done in a second or so, or if it takes long in any case.
double closing_share(const Units& units) {
  constexpr double small_table = 64'000;
  constexpr double large_table = 100'000;
  const double size = units.size();
  return std::clamp(std::min(size / small_table, large_table / size), 0.3, 1.0);
}

/// Slow rounds with growing inertia, until the rounds or the work are spent. Returns the inertia.
float close_bidding(const Market& market, Bidding& bidding, double pace, Job& job) {
  constexpr double rounds_between_anchorings = 16;
  // Spread over all the rounds, so that a slower auction also stiffens more slowly.
  constexpr double stiffening = 65;
  const auto lots = static_cast<double>(market.lots.size());
  const double rounds = closing_rounds * pace;
  const double most_work = closing_work_per_lot * pace * lots;
  const std::size_t work_before = bidding.work();
  Terms terms;
  double done = 0;
  const int stride = bidding.zones_stand_apart() ? 2 : 1;
  for (double round = stride; done < 1 && !job.out_of_time(); round += stride) {
    const double spent = static_cast<double>(bidding.work() - work_before) / most_work;
    const double before = std::exchange(done, std::min(std::max(round / rounds, spent), 1.0));
    job.advance(done);
    const double advance = (done - before) / stride;
    // Where the work pays for only a few rounds, prices must move further in each.
    terms = {.step = static_cast<float>(std::clamp(7 * advance, 0.018, 0.06)),
             .inertia = static_cast<float>(std::lerp(0.065, 0.13, done * done)),
             .stiffening = static_cast<float>(stiffening * advance),
             .leniency = static_cast<float>(std::max(1 - 2 * done, 0.0))};
    bidding.run(terms, job, stride);
    if (std::fmod(round, rounds_between_anchorings) == 0) {
      bidding.stock().anchor_prices(static_cast<float>(4.5 / (round + 40)), 0.03F);
    }
    // The first round has yet to show the disputes that the newest tuples bring.
    if (bidding.disputes() == 0 && round > stride) break;
  }
  return terms.inertia;
}

/// Tuples give up what is oversold, and take what is unsold at a growing discount. Those that
/// dilute a target have most to lose by closing, and are the last to give way.
void end_disputes(Bidding& bidding, float inertia, Job& job) {
  using enum Overbuyers;
  for (const Overbuyers overbuyers : {diluting, diluting, diluting, diluting, none, none}) {
    inertia *= 1.3F;
    bidding.run({.inertia = inertia, .overbuyers = overbuyers}, job);
  }
}

}  // namespace

std::optional<Groups> auction(const Units& units, const Groups& start, double pace, Job& job) {
  if (pace < least_pace || units.columns() > most_columns) return std::nullopt;
  // Long lists of lots take longer to sort, and there are fewer groups to choose.
  constexpr Count large_k = 16;
  if (units.limits().k >= large_k) pace /= 2;
  Market market = open_market(units, start, job);
  const bool countable = std::ranges::all_of(market.block, [](Member member) {
    return member.copies <= std::numeric_limits<std::int32_t>::max();
  });
  if (!countable) return std::nullopt;
  Bidding bidding(market);
  if (!open_bidding(market, bidding, pace, job)) return std::nullopt;
  pace *= closing_share(units);
  const float inertia = close_bidding(market, bidding, pace, job);
  // A trial fails on any old dispute that it meets.
  const bool nearly_settled = 100 * bidding.disputes() <= market.lots.size();
  end_disputes(bidding, inertia, job);
  if (nearly_settled) {
    bidding.stock().publish(market);
    bidding.improve(inertia, trial_work_per_lot * pace * static_cast<double>(market.lots.size()),
                    job);
  }
  std::optional<Group> unsold = bidding.unsold();
  if (!unsold) return std::nullopt;
  Groups groups = settle(units, bidding.groups(), std::move(*unsold), job);
  if (groups.empty()) return std::nullopt;
  return groups;
}

}  // namespace roughcut::local
