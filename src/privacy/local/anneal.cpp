#include "roughcut/privacy/local/anneal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "roughcut/privacy/local/neighbours.hpp"

namespace roughcut::local {
namespace {

constexpr std::size_t most_partners = 8;
constexpr std::size_t most_dissolved = 24;
constexpr std::size_t neighbour_count = 32;
constexpr std::size_t homes_tried = 16;
// Out of 256 changes.
constexpr std::uint64_t dissolve_odds = 3;
constexpr std::uint64_t make_odds = 8;
constexpr Gain worst_gain = std::numeric_limits<Gain>::min();

class Annealer {
 public:
  Annealer(Region& region, std::uint64_t seed)
      : region_(region), neighbours_(region, neighbour_count), random_(seed) {}

  void sweep(double temperature) {
    const double steps = std::min(temperature / region_.cost_of_step(), 1e8);
    for (std::size_t at = 0; at < allowances_.size(); ++at) {
      allowances_[at] = static_cast<Gain>(steps * quantiles()[at]);
    }
    for (Piece piece = 0; piece < region_.pieces(); ++piece) {
      if (region_.loss(region_.slot(piece)) == 0) continue;
      const std::uint64_t bits = random_.bits();
      const Gain allowance = allowances_[bits % allowances_.size()];
      const std::uint64_t odds = (bits >> 8) % 256;
      if (odds < dissolve_odds) {
        dissolve(region_.slot(piece), allowance);
      } else if (odds < dissolve_odds + make_odds) {
        make(piece, allowance);
      } else if (const Piece other = near(piece); region_.slot(other) != region_.slot(piece)) {
        const bool pull = (bits >> 16) % 2 == 0;
        exchange(pull ? other : piece, region_.slot(pull ? piece : other), allowance);
      }
    }
  }

 private:
  using Quantiles = std::array<double, 64>;

  /// Of the exponential distribution: how many temperatures a change may lose.
  static const Quantiles& quantiles() {
    static const Quantiles table = [] {
      Quantiles values{};
      for (std::size_t at = 0; at < values.size(); ++at) {
        values[at] = -std::log((static_cast<double>(at) + 0.5) / values.size());
      }
      return values;
    }();
    return table;
  }

  /// A neighbour, more often a close one.
  Piece near(Piece piece) {
    const std::uint64_t bits = random_.bits();
    const std::uint64_t share = std::min(bits & 0xffff, (bits >> 16) & 0xffff);
    return neighbours_.pick(piece, (share * neighbours_.count()) >> 16, bits >> 32);
  }

  /// Moves the piece to the group `to`, or swaps it with a member there.
  void exchange(Piece piece, Slot to, Gain allowance) {
    const Slot from = region_.slot(piece);
    const Load& load = region_.load(piece);
    const Gain least = region_.gain(from) + region_.gain(to) - allowance;

    if (region_.can_change(from, load, {}) &&
        region_.gain_without(piece) + region_.gain_with(to, piece) >= least &&
        region_.can_change(to, {}, load)) {
      region_.move(piece, to);
      return;
    }

    std::span<const Piece> partners = region_.members(to);
    if (partners.size() > most_partners) {
      partners =
          partners.subspan(random_.below(partners.size() - most_partners + 1), most_partners);
    }
    std::array<Gain, most_partners> gains;
    region_.gains_swapped(piece, partners, gains.data());
    std::optional<Piece> best;
    Gain most = least - 1;
    for (std::size_t at = 0; at < partners.size(); ++at) {
      if (gains[at] <= most || region_.unit(partners[at]) == region_.unit(piece)) continue;
      const Load& other = region_.load(partners[at]);
      if (!region_.can_change(from, load, other) || !region_.can_change(to, other, load)) continue;
      most = gains[at];
      best = partners[at];
    }
    if (best) {
      region_.move(piece, to);
      region_.move(*best, from);
    }
  }

  /// Sends each piece of a small group to its best other home, unless that loses too much.
  void dissolve(Slot slot, Gain allowance) {
    if (region_.members(slot).size() > most_dissolved) return;
    begin();
    // No piece can keep more elsewhere than it would alone.
    std::int64_t spare = std::int64_t{region_.loss(slot)} + allowance;
    while (!region_.members(slot).empty() && spare >= 0) {
      const Piece piece = region_.members(slot).back();
      const auto [to, gain] = best_home(piece);
      if (gain == worst_gain) break;
      spare -= region_.gain_alone(piece) - gain;
      if (spare >= 0) move(piece, to);
    }
    end(region_.members(slot).empty(), allowance);
  }

  /// The other group that gains most by the piece, and how much.
  std::pair<Slot, Gain> best_home(Piece piece) {
    std::pair<Slot, Gain> best{0, worst_gain};
    const auto bits = static_cast<std::uint32_t>(random_.bits());
    for (std::size_t rank = 0; rank < std::min(neighbours_.count(), homes_tried); ++rank) {
      const Slot slot = region_.slot(neighbours_.pick(piece, rank, bits));
      if (slot == region_.slot(piece)) continue;
      const Gain gain = region_.gain_with(slot, piece) - region_.gain(slot);
      if (gain > best.second && region_.can_change(slot, {}, region_.load(piece))) {
        best = {slot, gain};
      }
    }
    return best;
  }

  /// Grows a new group from the seed, out of the neighbours that their groups can spare.
  void make(Piece seed, Gain allowance) {
    if (!region_.can_change(region_.slot(seed), region_.load(seed), {})) return;
    spare_.clear();
    release_.clear();
    Count people = region_.load(seed).copies;
    for (std::size_t rank = 0; rank < neighbours_.count(); ++rank) {
      for (const Piece piece : neighbours_.all(seed, rank)) {
        const Slot slot = region_.slot(piece);
        if (piece == seed || !region_.can_change(slot, region_.load(piece), {})) continue;
        spare_.push_back(piece);
        people += region_.load(piece).copies;
      }
    }
    if (people < region_.limits().k) return;
    for (const Piece piece : spare_) {
      release_.push_back(region_.gain_without(piece) - region_.gain(region_.slot(piece)));
    }

    begin();
    const Slot slot = region_.empty_slot();
    move(seed, slot);
    while (!region_.safe(slot) && !spare_.empty()) {
      gains_.resize(spare_.size());
      region_.gains_with(slot, spare_, gains_.data());
      std::size_t best = 0;
      for (std::size_t at = 1; at < spare_.size(); ++at) {
        if (gains_[at] + release_[at] > gains_[best] + release_[best]) best = at;
      }
      const Piece piece = spare_[best];
      if (region_.can_change(region_.slot(piece), region_.load(piece), {}) && helps(slot, piece)) {
        move(piece, slot);
      }
      spare_[best] = spare_.back();
      spare_.pop_back();
      release_[best] = release_.back();
      release_.pop_back();
    }
    end(region_.safe(slot), allowance);
  }

  /// The piece would not push a decision over the bound in a group of about k.
  [[nodiscard]] bool helps(Slot slot, Piece piece) const {
    const Tally& tally = region_.tally(slot);
    const Load& load = region_.load(piece);
    const Count size = std::max(region_.limits().k + 1, tally.people + load.copies);
    return std::ranges::all_of(load.marks_each, [&](const Mark& each) {
      return Fraction{tally.mark(each.decision).people + load.copies, size} <=
             region_.limits().bound;
    });
  }

  /// Moves between `begin` and `end` stand or fall together.
  void begin() {
    undo_.clear();
    gain_before_ = region_.total_gain();
  }
  void move(Piece piece, Slot to) {
    undo_.emplace_back(piece, region_.slot(piece));
    region_.move(piece, to);
  }
  void end(bool safe, Gain allowance) {
    if (safe && region_.total_gain() >= gain_before_ - allowance) return;
    for (; !undo_.empty(); undo_.pop_back()) region_.move(undo_.back().first, undo_.back().second);
  }

  Region& region_;
  Neighbours neighbours_;
  Random random_;
  std::array<Gain, Quantiles{}.size()> allowances_{};
  std::vector<std::pair<Piece, Slot>> undo_;
  Gain gain_before_ = 0;
  std::vector<Piece> spare_;
  std::vector<Gain> release_;
  std::vector<Gain> gains_;
};

}  // namespace

Groups anneal(const Units& units, Groups groups, const Cooling& cooling, Job& job) {
  if (job.out_of_time() || !Region::fits(units, groups)) return groups;
  Region region(units, groups);
  Annealer annealer(region, cooling.seed);
  for (std::size_t sweep = 1; sweep <= cooling.sweeps && !job.out_of_time(); ++sweep) {
    job.check_all_but_time();
    const double done = static_cast<double>(sweep) / static_cast<double>(cooling.sweeps);
    annealer.sweep(std::lerp(cooling.from, cooling.to, done));
  }
  return region.groups();
}

}  // namespace roughcut::local
