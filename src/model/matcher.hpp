#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/model/cells.hpp"

namespace roughcut {

/// Treats a share of the cells as missing. A cell that one share blanks, a larger one blanks too.
struct Blanking {
  double share = 0;
  std::uint64_t seed = 0;
};

/// Finds the rules that a row meets, all at once.
///
/// An *axis* is a feature's ranges, or its sets. Its cells fall into a few *slots* that every check
/// treats alike, and each slot has a bit for each rule and block, cleared if a check there fails.
/// The AND of a row's slots leaves the rules that it meets, as in QuickScorer (Lucchese et al.,
/// 2015). A row costs axes x rules / 128 steps, and the bits take slots x (rules + blocks) / 8
/// bytes.
class Matcher {
 public:
  /// For each axis, where the bits of one row's slot begin.
  using Slots = std::span<const std::uint32_t>;

  /// A block of one check can be folded into its rule's bits, where it costs nothing. Then a rule
  /// that it blocks is no match, and `block_met` numbers only the other blocks.
  enum class Blocked { shown, may_be_skipped };

  /// The cells' codes are not copied, so they must outlive the matcher.
  Matcher(const Model& model, const std::vector<FeatureCells>& cells, Blocked blocked, Job& job);

  /// Whether `block_met` can find any.
  [[nodiscard]] bool has_blocks() const { return first_block_.back() > 0; }

  /// Calls `visit(row, slots, worker)` for each row, on all threads.
  template <typename Visit>
  void for_each_row(std::size_t rows, Blanking blanking, Job& job, Visit visit) const {
    const std::size_t width = axes_.size();
    for_each_batch(
        rows, blanking, job,
        [&](std::size_t first, std::size_t end, const std::uint32_t* slots, std::size_t worker) {
          for (std::size_t row = first; row < end; ++row, slots += width) {
            visit(row, Slots(slots, width), worker);
          }
        });
  }

  /// Calls `visit(rule)` for each rule whose conditions hold, in order, until it returns false.
  template <typename Visit>
  void for_each_match(Slots slots, Visit visit) const {
    for (std::uint32_t first = 0; first < rules_; first += group_bits) {
      Group met = {~Word{0}, ~Word{0}, ~Word{0}, ~Word{0}};
      const Group* groups = bits_.data() + first / group_bits;
      for (const std::uint32_t slot : slots) {
        for (std::size_t word = 0; word < met.size(); ++word) met[word] &= groups[slot][word];
      }
      for (std::uint32_t word = 0; word < met.size(); ++word) {
        for (Word bits = met[word]; bits != 0; bits &= bits - 1) {
          const auto rule = first + word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));
          if (rule >= rules_ || !visit(rule)) return;
        }
      }
    }
  }

  /// The first of the rule's blocks that the row meets.
  [[nodiscard]] std::optional<std::uint32_t> block_met(Slots slots, std::uint32_t rule) const {
    for (std::uint32_t block = first_block_[rule]; block < first_block_[rule + 1]; ++block) {
      const std::uint32_t bit = rules_ + block;
      Word met = 1;
      for (std::uint32_t at = first_axis_[block]; at < first_axis_[block + 1]; ++at) {
        met &= bits_[slots[block_axes_[at]] + bit / group_bits][bit / 64 % 4] >> (bit % 64);
      }
      if (met != 0) return block - first_block_[rule];
    }
    return std::nullopt;
  }

 private:
  using Word = std::uint64_t;
  using Group = std::array<Word, 4>;
  static constexpr std::uint32_t group_bits = 256;
  using Batch = std::function<void(std::size_t, std::size_t, const std::uint32_t*, std::size_t)>;

  /// Slot 0 passes no check. A set's axis has one more for each value that is tested, and a range's
  /// one for each stretch that the bounds leave.
  struct Axis {
    std::uint32_t feature = 0;
    bool of_ranges = false;
    std::vector<double> bounds;
    std::vector<Code> values;
    std::uint32_t first_slot = 0;
    std::span<const Code> codes;
    std::vector<std::uint32_t> start_of_code;
    std::span<const double> numbers;  ///< In its place, where few rows share a number.

    [[nodiscard]] std::uint32_t slots() const;
    [[nodiscard]] std::uint32_t slot_of_number(double number) const;
    [[nodiscard]] std::uint32_t slot_of_value(Code value) const;
  };

  [[nodiscard]] std::uint32_t axis_of(const Check& check) const;
  void find_axes(const Model& model);
  void clear_where(const Check& check, bool passes, std::uint32_t bit);
  void bind(Axis& axis, const FeatureCells& cells) const;
  void load(std::size_t first, std::size_t end, Blanking blanking, std::uint32_t* slots) const;
  void for_each_batch(std::size_t rows, Blanking blanking, Job& job, const Batch& batch) const;

  std::uint32_t rules_;
  std::uint32_t groups_per_slot_ = 0;
  std::vector<Axis> axes_;
  std::vector<std::uint32_t> axis_of_test_;  ///< At 2 x feature, + 1 for ranges.
  std::vector<Group> bits_;
  std::vector<std::uint32_t> first_block_{0};  ///< For each rule, and the end.
  std::vector<std::uint32_t> first_axis_{0};   ///< For each block, and the end.
  std::vector<std::uint32_t> block_axes_;
};

}  // namespace roughcut
