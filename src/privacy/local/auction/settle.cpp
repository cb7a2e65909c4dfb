#include "roughcut/privacy/local/auction/settle.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "roughcut/privacy/local/region.hpp"

namespace roughcut::local {
namespace {

/// How many groups a piece looks at, on average over all pieces, loose or not.
constexpr std::size_t looks_per_piece = 400;

/// Of `count` groups from `first` on, the one that gains most by the piece and stays safe.
std::optional<Slot> best_home(const Region& region, Piece piece, Slot first, Slot count) {
  std::optional<Slot> best;
  Gain most = std::numeric_limits<Gain>::min();
  for (Slot slot = first; slot < first + count; ++slot) {
    const Gain gain = region.gain_with(slot, piece) - region.gain(slot);
    if (gain <= most || !region.can_change(slot, {}, region.load(piece))) continue;
    most = gain;
    best = slot;
  }
  return best;
}

/// Melts groups into `rest` until it is safe: unmarked ones first, and those with least to lose.
void shore_up(Region& region, Slot rest) {
  std::vector<Slot> donors(rest);
  std::iota(donors.begin(), donors.end(), 0);
  std::ranges::stable_sort(donors, {}, [&](Slot slot) {
    const Tally& tally = region.tally(slot);
    return std::pair(!tally.marks.empty(), region.gain(slot) / static_cast<double>(tally.people));
  });
  for (const Slot slot : donors) {
    if (region.safe(rest)) return;
    while (!region.members(slot).empty()) region.move(region.members(slot).back(), rest);
  }
}

}  // namespace

Groups settle(const Units& units, Groups groups, Group loose, Job& job) {
  std::erase_if(groups, [&](const Group& group) {
    if (units.limits().met_by(units.tally(group))) return false;
    loose.insert(loose.end(), group.begin(), group.end());
    return true;
  });
  if (loose.empty()) return groups;
  const auto rest = static_cast<Slot>(groups.size());
  groups.push_back(std::move(loose));
  if (!Region::fits(units, groups)) return {};
  Region region(units, groups);

  std::vector<Piece> pieces(region.members(rest).begin(), region.members(rest).end());
  // Unmarked pieces go first, since they make room for marked ones.
  std::ranges::stable_partition(pieces,
                                [&](Piece piece) { return region.load(piece).marks_each.empty(); });
  const auto looks = static_cast<Slot>(
      std::min<std::size_t>(rest, looks_per_piece * region.pieces() / pieces.size()));
  for (const Piece piece : pieces) {
    job.check_all_but_time();
    const Slot first = piece % (rest - looks + 1);
    if (const auto home = best_home(region, piece, first, looks)) region.move(piece, *home);
  }
  shore_up(region, rest);
  return region.groups();
}

}  // namespace roughcut::local
