#include "roughcut/privacy/local/auction/roster.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace roughcut::local {
namespace {

struct Applicant {
  std::size_t zone = 0;
  std::uint32_t first_lot = 0;
  std::span<const Tuples::Entry> entries;
  float profit = Roster::closed;
  std::int32_t last_open = std::numeric_limits<std::int32_t>::min();
};

Applicant applicant(const Market& market, std::span<const Tuples::Entry> entries) {
  const auto [least, most] = std::ranges::minmax(entries, {}, &Tuples::Entry::lot);
  const std::vector<std::uint32_t>& ends = market.zone_ends;
  const auto end = std::ranges::upper_bound(ends, least.lot);
  const auto zone = (most.lot < *end ? end : ends.end()) - ends.begin();
  return {static_cast<std::size_t>(zone), entries[0].lot, entries};
}

void list_by_lot(Roster& roster, std::size_t lots) {
  const std::uint32_t first_crossing = roster.zone_starts.end()[-2];
  const auto for_each_listing = [&](const auto& visit) {
    for (std::uint32_t tuple = 0; tuple < roster.tuples.size(); ++tuple) {
      for (const Tuples::Entry& entry : roster.tuples[tuple]) {
        visit(roster.listing_starts[2 * entry.lot + (tuple >= first_crossing ? 1 : 0)], tuple);
      }
    }
  };
  roster.listing_starts.assign(2 * lots + 1, 0);
  roster.listings.resize(roster.tuples.entries.size());
  for_each_listing([](std::uint32_t& count, std::uint32_t /*tuple*/) { ++count; });
  std::partial_sum(roster.listing_starts.begin(), roster.listing_starts.end(),
                   roster.listing_starts.begin());
  for_each_listing(
      [&](std::uint32_t& end, std::uint32_t tuple) { roster.listings[--end] = tuple; });
}

}  // namespace

void Roster::renew(const Market& market, const Tuples& added, std::int32_t since) {
  std::vector<Applicant> applicants;
  for (std::uint32_t tuple = 0; tuple < tuples.size(); ++tuple) {
    if (!is_open(tuple) && last_open[tuple] < since) continue;
    Applicant& kept = applicants.emplace_back(applicant(market, tuples[tuple]));
    kept.profit = profits[tuple];
    kept.last_open = last_open[tuple];
  }
  for (std::size_t tuple = 0; tuple < added.size(); ++tuple) {
    applicants.push_back(applicant(market, added[tuple]));
  }
  // Tuples that want the same lot are woken together, and should lie together.
  std::ranges::stable_sort(applicants, {},
                           [](const Applicant& one) { return std::pair(one.zone, one.first_lot); });

  Roster next{.zone_starts = std::vector<std::uint32_t>(market.zone_ends.size() + 2),
              .standings = std::vector<Standing>(applicants.size())};
  next.tuples.entries.reserve(tuples.entries.size() + added.entries.size());
  for (const Applicant& one : applicants) {
    ++next.zone_starts[one.zone + 1];
    next.tuples.push_back(one.entries);
    next.profits.push_back(one.profit);
    next.last_open.push_back(one.last_open);
  }
  std::partial_sum(next.zone_starts.begin(), next.zone_starts.end(), next.zone_starts.begin());
  list_by_lot(next, market.lots.size());
  *this = std::move(next);
}

}  // namespace roughcut::local
