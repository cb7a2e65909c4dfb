#include "roughcut/privacy/local/auction/market.hpp"

#include <algorithm>
#include <ranges>

#include "roughcut/privacy/local/regions.hpp"

namespace roughcut::local {
namespace {

/// A unit's copies, and what one pays in the start.
struct Payer {
  Member member;
  double paid;
};

std::vector<Payer> payers_in(const Units& units, const Groups& start) {
  std::vector<Payer> shares;
  for (const Group& group : start) {
    const double per_row = units.cost(group) / static_cast<double>(units.tally(group).rows);
    for (const Member member : group) {
      shares.push_back({member, per_row * static_cast<double>(units.load(member).rows())});
    }
  }
  std::ranges::stable_sort(shares, {}, [](const Payer& payer) { return payer.member.unit; });
  std::vector<Payer> payers;
  for (const auto [member, paid] : shares) {
    if (payers.empty() || payers.back().member.unit != member.unit)
      payers.push_back({{member.unit}, 0});
    payers.back().member.copies += member.copies;
    payers.back().paid += paid;
  }
  for (Payer& payer : payers) payer.paid /= static_cast<double>(payer.member.copies);
  return payers;
}

/// First prices are on the low side, where the search for tuples is short.
void add_lot(Market& market, Member member, double paid) {
  const Limits& limits = market.units.limits();
  const Load load = market.units.load(member);
  Lot lot{.copies = static_cast<std::uint32_t>(member.copies)};
  double share = 0.3;
  if (!load.marks_each.empty()) {
    lot.kind = load.marks_each[0].decision + 1;
    share += 0.15 * static_cast<double>(limits.size_for(1) - limits.k);
  }
  lot.price = static_cast<float>(0.3 + share * paid / market.typical_cost);
  market.kinds = std::max<std::size_t>(market.kinds, lot.kind + 1);
  market.block.push_back(member);
  market.lots.push_back(lot);
}

}  // namespace

Market open_market(const Units& units, const Groups& start, Job& job) {
  constexpr std::size_t smallest_zone = 2000;
  constexpr std::size_t block_size = 1000;
  const std::vector<Payer> payers = payers_in(units, start);
  Market market{.units = units, .typical_cost = 0};
  Group members;
  for (const Payer& payer : payers) {
    members.push_back(payer.member);
    market.typical_cost += payer.paid / static_cast<double>(payers.size());
  }
  // Few tuples cross one or two borders. Within a zone, similar lots lie together, for the cache.
  const std::size_t zone_size = std::max(2 * members.size() / 3, smallest_zone);
  for (Group& zone : split_into_blocks(units, std::move(members), zone_size, job)) {
    const Groups blocks = split_into_blocks(units, std::move(zone), block_size, job);
    for (const Member member : std::views::join(blocks)) {
      const auto payer = std::ranges::lower_bound(payers, member.unit, {},
                                                  [](const Payer& one) { return one.member.unit; });
      add_lot(market, member, payer->paid);
    }
    market.zone_ends.push_back(static_cast<std::uint32_t>(market.lots.size()));
  }
  return market;
}

}  // namespace roughcut::local
