#include "roughcut/privacy/local/anneal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <optional>

#include "roughcut/privacy/local/halving.hpp"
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
      if (region_.loss(region_.group(piece)) == 0) continue;
      const std::uint64_t bits = random_.bits();
      const Gain allowance = allowances_[bits % allowances_.size()];
      const std::uint64_t odds = (bits >> 8) % 256;
      if (odds < dissolve_odds) {
        dissolve(region_.group(piece), allowance);
      } else if (odds < dissolve_odds + make_odds) {
        make(piece, allowance);
      } else if (const Piece other = near(piece); region_.group(other) != region_.group(piece)) {
        const bool pull = (bits >> 16) % 2 == 0;
        exchange(pull ? other : piece, region_.group(pull ? piece : other), allowance);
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
  void exchange(Piece piece, GroupId to, Gain allowance) {
    const GroupId from = region_.group(piece);
    const Gain least = region_.gain(from) + region_.gain(to) - allowance;

    if (region_.can_change(from, piece, no_piece) &&
        region_.gain_without(piece) + region_.gain_with(to, piece) >= least &&
        region_.can_change(to, no_piece, piece)) {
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
      const Piece other = partners[at];
      if (!region_.can_change(from, piece, other) || !region_.can_change(to, other, piece))
        continue;
      most = gains[at];
      best = partners[at];
    }
    if (best) {
      region_.move(piece, to);
      region_.move(*best, from);
    }
  }

  /// Sends each piece of a small group to its best other home, unless that loses too much.
  void dissolve(GroupId group, Gain allowance) {
    if (region_.members(group).size() > most_dissolved) return;
    begin();
    // No piece can keep more elsewhere than it would alone.
    std::int64_t spare = std::int64_t{region_.loss(group)} + allowance;
    while (!region_.members(group).empty() && spare >= 0) {
      const Piece piece = region_.members(group).back();
      const auto [to, gain] = best_home(piece);
      if (gain == worst_gain) break;
      spare -= region_.gain_alone(piece) - gain;
      if (spare >= 0) move(piece, to);
    }
    end(region_.members(group).empty(), allowance);
  }

  /// The other group that gains most by the piece, and how much.
  std::pair<GroupId, Gain> best_home(Piece piece) {
    std::pair<GroupId, Gain> best{0, worst_gain};
    const auto bits = static_cast<std::uint32_t>(random_.bits());
    for (std::size_t rank = 0; rank < std::min(neighbours_.count(), homes_tried); ++rank) {
      const GroupId group = region_.group(neighbours_.pick(piece, rank, bits));
      if (group == region_.group(piece)) continue;
      const Gain gain = region_.gain_with(group, piece) - region_.gain(group);
      if (gain > best.second && region_.can_change(group, no_piece, piece)) {
        best = {group, gain};
      }
    }
    return best;
  }

  /// Grows a new group from the seed, out of the neighbours that their groups can spare.
  void make(Piece seed, Gain allowance) {
    if (!region_.can_change(region_.group(seed), seed, no_piece)) return;
    spare_.clear();
    release_.clear();
    Count people = region_.size(seed);
    for (std::size_t rank = 0; rank < neighbours_.count(); ++rank) {
      for (const Piece piece : neighbours_.all(seed, rank)) {
        const GroupId group = region_.group(piece);
        if (piece == seed || !region_.can_change(group, piece, no_piece)) continue;
        spare_.push_back(piece);
        people += region_.size(piece);
      }
    }
    if (people < region_.k()) return;
    for (const Piece piece : spare_) {
      release_.push_back(region_.gain_without(piece) - region_.gain(region_.group(piece)));
    }

    begin();
    const GroupId group = region_.empty_group();
    move(seed, group);
    while (!region_.safe(group) && !spare_.empty()) {
      gains_.resize(spare_.size());
      region_.gains_with(group, spare_, gains_.data());
      std::size_t best = 0;
      for (std::size_t at = 1; at < spare_.size(); ++at) {
        if (gains_[at] + release_[at] > gains_[best] + release_[best]) best = at;
      }
      const Piece piece = spare_[best];
      if (region_.can_change(region_.group(piece), piece, no_piece) &&
          region_.shortfall(group, no_piece, piece) < region_.shortfall(group)) {
        move(piece, group);
      }
      spare_[best] = spare_.back();
      spare_.pop_back();
      release_[best] = release_.back();
      release_.pop_back();
    }
    end(region_.safe(group), allowance);
  }

  /// Moves between `begin` and `end` stand or fall together.
  void begin() {
    undo_.clear();
    gain_before_ = region_.total_gain();
  }
  void move(Piece piece, GroupId to) {
    undo_.emplace_back(piece, region_.group(piece));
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
  std::vector<std::pair<Piece, GroupId>> undo_;
  Gain gain_before_ = 0;
  std::vector<Piece> spare_;
  std::vector<Gain> release_;
  std::vector<Gain> gains_;
};

/// Sets of similar groups, each with at most `most` members in all, or else only a few groups.
/// Another seed draws other borders.
std::vector<Groups> deal_into_regions(const Units& units, Groups groups, std::size_t most,
                                      std::uint64_t seed, Job& job) {
  constexpr double noise = 0.9;
  constexpr std::size_t fewest_groups = 8;
  std::vector<std::uint32_t> all(groups.size());
  std::iota(all.begin(), all.end(), 0);
  const auto row_of = [&](std::uint32_t index) {
    return units.example(groups[index][scramble(seed, index) % groups[index].size()].unit);
  };
  const auto halve = [&](const std::vector<std::uint32_t>& set, Random& random, std::size_t) {
    std::optional<Halves<std::uint32_t>> halves;
    std::size_t members = 0;
    for (const std::uint32_t index : set) members += groups[index].size();
    if (members <= most || set.size() <= fewest_groups) return halves;
    halves = halve_at_border(units.source(), set, noise, random, row_of,
                             [](const auto& half) { return !half.empty(); });
    if (!halves) halves = dealt_in_turn(set);
    return halves;
  };
  std::vector<Groups> regions;
  for (const auto& set : halve_repeatedly(std::move(all), seed, job, halve)) {
    regions.emplace_back();
    for (const std::uint32_t index : set) regions.back().push_back(std::move(groups[index]));
  }
  return regions;
}

/// What a unit loses in a column in which it loses anything, on average.
double typical_loss(const Units& units, const Groups& groups) {
  constexpr std::size_t sample = 2000;
  double loss = 0;
  double cells = 0;
  for (std::size_t at = 0; at < groups.size(); at += groups.size() / sample + 1) {
    const Group& group = groups[at];
    double copies = 0;
    for (const Member member : group) copies += static_cast<double>(member.copies);
    const double each = units.cost(group) / copies;
    if (each == 0) continue;
    loss += each;
    cells += static_cast<double>(units.dimensions()) / 2;
    for (std::size_t column = 0; column < units.columns(); ++column) {
      cells += units.common_node(group, column) != units.node(group[0].unit, column) ? 1 : 0;
    }
  }
  return loss / std::max(cells, 1.0);
}

/// Cools one region from one temperature to another.
Groups cool(const Units& units, Groups groups, std::array<double, 2> temperatures, double sweeps,
            std::uint64_t seed, const Deadline& deadline, Job& job) {
  std::size_t members = 0;
  for (const Group& group : groups) members += group.size();
  if (members > 8 * Region::room(units) || deadline.passed()) return groups;
  Region region(units, groups);
  Annealer annealer(region, seed);
  for (double done = 0; done < 1;) {
    job.check_all_but_time();
    done = deadline.progress(done + 1 / sweeps);
    annealer.sweep(std::lerp(temperatures[0], temperatures[1], done));
  }
  return region.groups();
}

}  // namespace

Groups anneal(const Units& units, Groups groups, const Schedule& schedule, const Deadline& deadline,
              Job& job) {
  if (schedule.sweeps <= 0) return groups;
  const double hottest = schedule.heat * typical_loss(units, groups);
  const double rounds = std::max(std::round(schedule.rounds), 1.0);
  const double sweeps = std::ceil(schedule.sweeps * schedule.rounds / rounds);
  const std::size_t most =
      std::min(static_cast<std::size_t>(schedule.region_size), Region::room(units));
  Groups best = groups;
  double least = units.cost(best);
  double done = 0;
  for (std::uint64_t round = 0; done < 1 && least > 0 && !deadline.passed(); ++round) {
    const double from = done;
    done = done + 1.5 / rounds > 1 ? 1 : deadline.progress(done + 1 / rounds);
    const Deadline of_round = deadline.share((done - from) / (1 - from));
    std::vector<Groups> regions = deal_into_regions(units, std::move(groups), most, round, job);
    job.parallel_for(regions.size(), [&](std::size_t index, std::size_t /*worker*/) {
      const Deadline own = of_round.share(1 / static_cast<double>(regions.size() - index));
      regions[index] =
          cool(units, std::move(regions[index]), {hottest * (1 - from), hottest * (1 - done)},
               sweeps, scramble(round, index), own, job);
    });
    groups = Groups();
    for (Groups& region : regions) std::ranges::move(region, std::back_inserter(groups));
    if (const double cost = units.cost(groups); cost < least) {
      least = cost;
      best = groups;
    }
  }
  return best;
}

}  // namespace roughcut::local
