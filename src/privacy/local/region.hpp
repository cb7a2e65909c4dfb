#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/lanes.hpp"
#include "roughcut/privacy/local/units.hpp"

namespace roughcut::local {

/// Copies of one unit that move together.
using Piece = std::uint32_t;
/// A place for a group in a region. It may be empty.
using Slot = std::uint32_t;

/// Some groups, laid out so that a move between them is priced in a few nanoseconds. A member with
/// many copies becomes pieces of several sizes, so that some of them can move. It does not
/// guard the limits: whoever moves pieces asks `can_change` or `safe`.
class Region {
 public:
  /// Whether a region of these groups is small enough to be laid out.
  static bool fits(const Units& units, std::span<const Group> groups);
  Region(const Units& units, std::span<const Group> groups);

  [[nodiscard]] Groups groups() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// How many Lanes each piece has.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The cost that one step of Gain stands for.
  [[nodiscard]] double cost_of_step() const { return cost_of_step_; }

  /// The pieces of a unit are next to each other.
  [[nodiscard]] Piece pieces() const { return static_cast<Piece>(pieces_.size()); }
  [[nodiscard]] Unit unit(Piece piece) const { return pieces_[piece].unit; }
  [[nodiscard]] const Load& load(Piece piece) const { return pieces_[piece].load; }
  [[nodiscard]] Slot slot(Piece piece) const { return slot_of_[piece]; }
  [[nodiscard]] Gain gain_alone(Piece piece) const { return pieces_[piece].gain; }

  [[nodiscard]] Slot slots() const { return static_cast<Slot>(slots_.size()); }
  [[nodiscard]] std::span<const Piece> members(Slot slot) const { return slots_[slot].members; }
  [[nodiscard]] const Tally& tally(Slot slot) const { return slots_[slot].tally; }
  [[nodiscard]] Gain gain(Slot slot) const { return slots_[slot].gain; }
  /// What the members would gain alone, less what they gain together.
  [[nodiscard]] Gain loss(Slot slot) const { return slots_[slot].gain_alone - slots_[slot].gain; }
  [[nodiscard]] Gain total_gain() const { return total_gain_; }
  [[nodiscard]] bool safe(Slot slot) const { return limits_.met_by(tally(slot)); }
  [[nodiscard]] bool can_change(Slot slot, const Load& out, const Load& in) const {
    return limits_.met_by(tally(slot), out, in);
  }

  Slot empty_slot();
  void move(Piece piece, Slot to);

  /// The gain of the piece's group without it.
  [[nodiscard]] Gain gain_without(Piece piece) const;
  [[nodiscard]] Gain gain_with(Slot slot, Piece piece) const {
    Gain gain = 0;
    gains_with(slot, {&piece, 1}, &gain);
    return gain;
  }
  void gains_with(Slot slot, std::span<const Piece> pieces, Gain* out) const {
    kernels_.gains_with(width_, sums(slot), lanes_.data(), pieces, out);
  }
  /// For each of `partners`, which share a group, both groups' gain after a swap with `piece`.
  void gains_swapped(Piece piece, std::span<const Piece> partners, Gain* out) const {
    kernels_.gains_swapped(width_, sums(slot(piece)), lanes(piece), sums(slot(partners[0])),
                           lanes_.data(), partners, out);
  }
  void gains_beside(Piece piece, std::span<const Piece> others, Gain* out) const {
    kernels_.gains_beside(width_, lanes(piece), lanes_.data(), others, out);
  }

 private:
  struct PieceData {
    Unit unit = 0;
    std::uint32_t place = 0;  ///< Among its group's members.
    Gain gain = 0;
    Load load;
  };
  struct SlotData {
    Gain gain = 0;
    Gain gain_alone = 0;
    bool listed_as_empty = false;
    std::vector<Piece> members;
    Tally tally;
  };

  void fill_lanes(const Units& units);
  void enter(Piece piece, Slot slot);
  [[nodiscard]] const Lanes* lanes(Piece piece) const { return &lanes_[piece * width_]; }
  [[nodiscard]] LaneSums sums(Slot slot) const {
    return {&sums_[slot * width_], static_cast<std::uint32_t>(slots_[slot].members.size())};
  }

  LaneKernels kernels_ = LaneKernels::best();
  Limits limits_;
  std::size_t width_ = 1;
  double cost_of_step_ = 1;
  Gain total_gain_ = 0;
  std::vector<PieceData> pieces_;
  std::vector<Slot> slot_of_;
  std::vector<SlotData> slots_;
  std::vector<Slot> empty_slots_;
  std::vector<Lanes> lanes_;
  std::vector<Lanes> sums_;
};

}  // namespace roughcut::local
