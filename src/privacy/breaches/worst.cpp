#include "roughcut/privacy/breaches/worst.hpp"

#include <algorithm>
#include <tuple>

#include "roughcut/job/errors.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_rare_sets = 100'000;
constexpr std::size_t most_starts = 48;
constexpr double quick_work = 1e6;

bool is_worse(const Breach& a, const Breach& b) {
  const auto rank = [](const Breach& breach) {
    const Tally& rows = breach.exposure.rows;
    const auto length = static_cast<Count>(breach.items.size());
    return breach.cause == Leak::Cause::bound
               ? std::tuple(-rows.count, rows.covered, length)
               : std::tuple(length, breach.exposure.people.value_or(rows).covered, -rows.count);
  };
  if (rank(a) != rank(b)) return rank(a) < rank(b);
  return std::tie(a.items, a.exposure.rows_conclusion) <
         std::tie(b.items, b.exposure.rows_conclusion);
}

// Leaves the worst `most`, in order.
void keep_worst(std::vector<Breach>& breaches, std::size_t most) {
  const auto end = breaches.begin() + static_cast<std::ptrdiff_t>(std::min(most, breaches.size()));
  std::ranges::partial_sort(breaches, end, is_worse);
  breaches.erase(end, breaches.end());
}

// The most general breaches by rows, up to a length: the worst `most`, or more.
std::vector<Breach> short_breaches(const ItemRows& rows, const Thresholds& thresholds,
                                   Leak::Cause cause, std::size_t length, std::size_t most,
                                   Job& job) {
  std::vector<Breach> breaches;
  if (cause == Leak::Cause::bound) {
    const RuleList rules = search_top(rows, breach_query(thresholds, cause, length), most, job);
    for (std::size_t index = 0; index < rules.size(); ++index) {
      breaches.push_back(breach_of(rules[index], cause));
    }
    return breaches;
  }
  // Short rare sets tend to abound, and then longer ones need not be sought.
  for (const std::size_t limit : {std::size_t{1}, std::size_t{2}, length}) {
    const Query query = breach_query(thresholds, cause, std::min(limit, length));
    breaches = search_breaches(rows, query, std::max(most, most_rare_sets), job);
    if (breaches.size() >= most || limit >= length) break;
  }
  return breaches;
}

class Listing {
 public:
  Listing(const Population& population, const Thresholds& thresholds, std::size_t most, Job& job)
      : population_(population), thresholds_(thresholds), most_(most), job_(job) {}

  void add_cause(const Suspects& suspects, Leak::Cause cause, std::size_t length) {
    const bool searched = length > 0 || thresholds_.max_length == 0;
    std::vector<Breach> found;
    if (searched)
      found = short_breaches(population_.rows, thresholds_, cause, length, most_ + 1, job_);
    keep_worst(found, most_ + 1);

    const bool counts_people = !population_.persons.empty();
    // Rules that are minimal in rows have yet to be counted in people, and may then widen.
    if (counts_people) found = widened(population_, thresholds_, std::move(found), job_);
    if (length < thresholds_.max_length || counts_people) {
      result.more = true;
      if (found.size() < most_ || cause == Leak::Cause::bound) {
        for (Breach& breach :
             widened(population_, thresholds_,
                     starts_among(population_, suspects, cause, most_starts), job_)) {
          // A short one that the pattern search did not report has a more general one behind it.
          if (counts_people || !searched || breach.items.size() > length) {
            found.push_back(std::move(breach));
          }
        }
      }
      drop_redundant(found);
    }
    list(std::move(found));
  }

  void list(std::vector<Breach> found) {
    result.more |= found.size() > most_;
    keep_worst(found, most_);
    std::ranges::move(found, std::back_inserter(result.listed));
  }

  void drop_redundant(std::vector<Breach>& found) const {
    std::vector<Breach> kept;
    for (Breach& breach : found) {
      const auto covers_it = [&](const Breach& other) { return covers(other, breach); };
      if (std::ranges::any_of(kept, covers_it)) continue;
      std::erase_if(kept, [&](const Breach& other) { return covers(breach, other); });
      kept.push_back(std::move(breach));
    }
    found = std::move(kept);
  }

  WorstBreaches result;

 private:
  [[nodiscard]] bool covers(const Breach& general, const Breach& special) const {
    if (general.cause == Leak::Cause::bound &&
        general.exposure.conclusion(thresholds_) != special.exposure.conclusion(thresholds_)) {
      return false;
    }
    return std::ranges::all_of(general.items, [&](Item ancestor) {
      return std::ranges::any_of(
          special.items, [&](Item item) { return at_or_under(population_.rows, item, ancestor); });
    });
  }

  const Population& population_;
  const Thresholds& thresholds_;
  std::size_t most_;
  Job& job_;
};

}  // namespace

WorstBreaches worst_breaches(const Population& population, const Thresholds& thresholds,
                             std::size_t most, Thoroughness thoroughness, Job& job) {
  const Suspects suspects = population.suspects(thresholds);
  if (suspects.empty()) return {.safe = true};

  Listing listing(population, thresholds, most, job);
  const std::size_t length = affordable_length(population.rows, thresholds, thoroughness.work);
  try {
    for (const Leak::Cause cause : {Leak::Cause::bound, Leak::Cause::k}) {
      if (!suspects.of(cause).empty()) listing.add_cause(suspects, cause, length);
    }
  } catch (const LimitError&) {
    // One leak is a verdict.
    if (listing.result.listed.empty()) throw;
    listing.result.more = true;
  }
  if (!listing.result.listed.empty()) return std::move(listing.result);
  if (!listing.result.more) return {.safe = true};

  Breaches rest =
      find_breaches(population, thresholds,
                    {std::min(thoroughness.work, quick_work), thoroughness.exhaustive}, job);
  if (rest.safe) return {.safe = true};
  for (const Leak::Cause cause : {Leak::Cause::bound, Leak::Cause::k}) {
    std::vector<Breach> found;
    std::ranges::copy_if(rest.found, std::back_inserter(found),
                         [&](const Breach& breach) { return breach.cause == cause; });
    keep_worst(found, most + most_starts);
    listing.drop_redundant(found);
    listing.list(std::move(found));
  }
  return std::move(listing.result);
}

}  // namespace roughcut
