#include "roughcut/privacy/local/settle.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "roughcut/privacy/local/region.hpp"

namespace roughcut::local {
namespace {

/// How many groups a piece looks at, on average over all pieces, loose or not.
constexpr std::size_t looks_per_piece = 400;

/// The slot with the best score; `score` gives nothing for one that will not do.
template <typename Score>
std::optional<Slot> best_slot(Slot first, Slot end, const Score& score) {
  std::optional<Slot> best;
  double most = std::numeric_limits<double>::lowest();
  for (Slot slot = first; slot < end; ++slot) {
    if (const std::optional<double> value = score(slot, most); value && *value > most) {
      most = *value;
      best = slot;
    }
  }
  return best;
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
    const auto home = best_slot(first, first + looks, [&](Slot slot, double most) {
      const double gain = region.gain_with(slot, piece) - region.gain(slot);
      const bool fits = gain > most && region.can_change(slot, {}, region.load(piece));
      return fits ? std::optional(gain) : std::nullopt;
    });
    if (home) region.move(piece, *home);
  }

  // Groups that the rest costs little go first.
  std::vector<std::pair<double, Slot>> donors;
  for (Slot slot = 0; slot < rest; ++slot) {
    const Tally& tally = region.tally(slot);
    donors.emplace_back(
        (tally.marks.empty() ? 0 : 1e10) + region.gain(slot) / static_cast<double>(tally.people),
        slot);
  }
  std::ranges::sort(donors);
  for (const auto& [order, slot] : donors) {
    if (region.safe(rest)) break;
    while (!region.members(slot).empty()) region.move(region.members(slot).back(), rest);
  }
  return region.groups();
}

}  // namespace roughcut::local
