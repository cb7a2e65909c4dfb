#include "roughcut/privacy/local/region.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "roughcut/job/random.hpp"

namespace roughcut::local {
namespace {

constexpr std::size_t most_bytes = std::size_t{192} << 20;
constexpr double most_gain = 1 << 30;
constexpr Node no_node = std::numeric_limits<Node>::max();

constexpr Count most_pieces_of_a_member = 11;

/// A few small pieces, to fill up other groups, and then pieces that double up to half of all.
Count next_piece_size(Count taken, Count copies) {
  constexpr Count small_copies = 9;
  const Count size = taken < small_copies ? taken / 2 : std::max(taken, copies / 16);
  return std::clamp<Count>(size, 1, copies - taken);
}

/// Joins groups of the very same units, or the pieces of heavy units would multiply each round.
void join_twins(Groups& groups) {
  std::ranges::sort(groups, [](const Group& a, const Group& b) {
    return std::ranges::lexicographical_compare(a, b, {}, &Member::unit, &Member::unit);
  });
  std::size_t end = 0;
  for (Group& group : groups) {
    if (end == 0 || !std::ranges::equal(groups[end - 1], group, {}, &Member::unit, &Member::unit)) {
      groups[end++].swap(group);
      continue;
    }
    for (std::size_t at = 0; at < group.size(); ++at)
      groups[end - 1][at].copies += group[at].copies;
  }
  groups.resize(end);
}

/// One level of one column, for each piece.
struct Level {
  std::vector<Node> nodes;
  std::vector<float> gains;
};

}  // namespace

bool Region::fits(const Units& units, std::span<const Group> groups) {
  const std::size_t lanes = units.typical_levels() + Lanes::count;
  std::size_t pieces = 0;
  for (const Group& group : groups) {
    for (const Member member : group) pieces += std::min(member.copies, most_pieces_of_a_member);
  }
  return pieces * lanes * sizeof(Lanes) / Lanes::count <= most_bytes;
}

Region::Region(const Units& units, std::span<const Group> groups)
    : limits_(units.limits()), slots_(groups.size()) {
  std::vector<std::tuple<Unit, Slot, Count>> members;
  for (Slot slot = 0; slot < groups.size(); ++slot) {
    for (const auto [unit, copies] : groups[slot]) members.emplace_back(unit, slot, copies);
  }
  std::ranges::sort(members);
  for (const auto& [unit, slot, copies] : members) {
    for (Count taken = 0; taken < copies; taken += pieces_.back().load.copies) {
      pieces_.push_back({.unit = unit, .load = units.load({unit, next_piece_size(taken, copies)})});
      slot_of_.push_back(slot);
    }
  }
  fill_lanes(units);

  sums_.resize(slots() * width_);
  std::vector<Lanes> nowhere(width_);
  for (Piece piece = 0; piece < pieces(); ++piece) {
    const Slot slot = slot_of_[piece];
    enter(piece, slot);
    kernels_.transfer(width_, lanes(piece), nowhere.data(), &sums_[slot * width_]);
  }
}

void Region::fill_lanes(const Units& units) {
  std::vector<Level> kept;
  double total = 0;
  for (std::size_t column = 0; column < units.columns(); ++column) {
    const Taxonomy& taxonomy = units.taxonomy(column);
    std::vector<Level> levels;
    for (Piece piece = 0; piece < pieces(); ++piece) {
      const double mass = units.mass(unit(piece), column) * static_cast<double>(load(piece).copies);
      Node node = units.node(unit(piece), column);
      while (levels.size() < taxonomy.depth(node)) {
        levels.push_back({std::vector(pieces(), no_node), std::vector<float>(pieces())});
      }
      for (; node != taxonomy.root(); node = taxonomy.parent(node)) {
        Level& level = levels[taxonomy.depth(node) - 1];
        level.nodes[piece] = node;
        level.gains[piece] = static_cast<float>(
            mass * (units.height(column, taxonomy.parent(node)) - units.height(column, node)));
      }
    }
    // A level cannot decide between groupings if all agree in it, or if it holds next to no gain.
    std::vector<double> sums;
    sums.reserve(levels.size());
    for (const Level& level : levels) {
      sums.push_back(std::accumulate(level.gains.begin(), level.gains.end(), 0.0));
    }
    const double negligible = std::accumulate(sums.begin(), sums.end(), 0.0) / 2000;
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      const std::vector<Node>& nodes = levels[depth].nodes;
      const bool constant = std::ranges::adjacent_find(nodes, std::not_equal_to{}) == nodes.end();
      if (constant || sums[depth] <= negligible) continue;
      total += sums[depth];
      kept.push_back(std::move(levels[depth]));
    }
  }

  width_ = std::max<std::size_t>((kept.size() + Lanes::count - 1) / Lanes::count, 1);
  if (total > 0) cost_of_step_ = total / most_gain;
  const double steps_per_cost = 1 / cost_of_step_;
  lanes_.resize(pieces() * width_);
  for (std::size_t block = 0; block < width_; ++block) {
    const std::size_t first = block * Lanes::count;
    for (Piece piece = 0; piece < pieces(); ++piece) {
      Lanes& lanes = lanes_[piece * width_ + block];
      for (std::size_t at = 0; at < Lanes::count && first + at < kept.size(); ++at) {
        const Level& level = kept[first + at];
        lanes.nodes[at] = static_cast<std::uint32_t>(scramble(level.nodes[piece], 0));
        lanes.gains[at] = static_cast<Gain>(level.gains[piece] * steps_per_cost);
        pieces_[piece].gain += lanes.gains[at];
      }
    }
  }
}

Groups Region::groups() const {
  Groups groups(slots());
  for (Piece piece = 0; piece < pieces(); ++piece) {
    Group& group = groups[slot(piece)];
    if (group.empty() || group.back().unit != unit(piece)) group.push_back({unit(piece), 0});
    group.back().copies += load(piece).copies;
  }
  std::erase_if(groups, [](const Group& group) { return group.empty(); });
  join_twins(groups);
  return groups;
}

Slot Region::empty_slot() {
  while (!empty_slots_.empty()) {
    const Slot slot = empty_slots_.back();
    if (members(slot).empty()) return slot;
    slots_[slot].listed_as_empty = false;
    empty_slots_.pop_back();
  }
  empty_slots_.push_back(slots());
  slots_.push_back({.listed_as_empty = true});
  sums_.resize(slots() * width_);
  return empty_slots_.back();
}

Gain Region::gain_without(Piece piece) const {
  const std::span<const Piece> group = members(slot(piece));
  if (group.size() == 1) return 0;
  const Piece other = group[group[0] == piece ? 1 : 0];
  return kernels_.gain_without(width_, sums(slot(piece)), lanes(piece), lanes(other));
}

void Region::move(Piece piece, Slot to) {
  const Slot from = slot(piece);
  SlotData& left = slots_[from];
  const Gain gain = gain_without(piece);
  total_gain_ += gain - left.gain;
  left.gain = gain;
  left.gain_alone -= gain_alone(piece);
  left.tally.remove(load(piece));
  const Piece last = left.members.back();
  pieces_[last].place = pieces_[piece].place;
  left.members[pieces_[last].place] = last;
  left.members.pop_back();
  if (left.members.empty() && !left.listed_as_empty) {
    left.listed_as_empty = true;
    empty_slots_.push_back(from);
  }

  enter(piece, to);
  kernels_.transfer(width_, lanes(piece), &sums_[from * width_], &sums_[to * width_]);
}

/// All but the sums, which must not yet hold the piece.
void Region::enter(Piece piece, Slot slot) {
  SlotData& joined = slots_[slot];
  const Gain gain = gain_with(slot, piece);
  total_gain_ += gain - joined.gain;
  joined.gain = gain;
  joined.gain_alone += gain_alone(piece);
  joined.tally.add(load(piece));
  pieces_[piece].place = static_cast<std::uint32_t>(joined.members.size());
  joined.members.push_back(piece);
  slot_of_[piece] = slot;
}

}  // namespace roughcut::local
