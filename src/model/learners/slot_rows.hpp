#pragma once

#include <span>
#include <vector>

#include "roughcut/model/learners/sample.hpp"
#include "roughcut/model/learners/strip_kernels.hpp"

namespace roughcut::learners {

/// Holds each slot's bins as a row of bits, and adds up the rows of a set of slots. That waits on
/// memory, so rare bins have rows of their own, which are read only for the few slots in any.
///
/// Slots weigh what the sample says. It serves one thread.
class SlotRows {
 public:
  /// The sample must outlive this.
  SlotRows(const Sample& sample, Job& job);

  /// Each has its own pass over a set's slots.
  static std::vector<std::uint64_t> distinct_weights(const Sample& sample);
  [[nodiscard]] std::size_t strips_for_most_slots() const { return common_.strips_each; }

  /// Adds the mass in each bin, times `sign`, to sums that are in the order of the rows' bits.
  void add(const SlotWords& words, int sign, std::span<Mass> sums);
  void put_in_order_of_bins(std::span<Mass> sums);

 private:
  struct Plane {
    std::size_t strips_each = 0;
    std::vector<Strip> strips;  ///< For each slot, and then for one that is in no bin.
  };

  void order_bins();
  void fill_planes(Job& job);
  void make_lists();
  void add(const Plane& plane, const SlotWords& words, int sign, std::span<Mass> sums);

  const Sample& sample_;
  std::vector<std::uint32_t> bit_of_bin_;
  Plane common_;
  Plane rare_;
  Slots in_rare_bin_;

  // A list of slots for each distinct weight.
  std::vector<std::uint64_t> weights_;
  std::vector<std::uint32_t> list_of_word_;
  std::vector<std::uint32_t> lists_;
  std::vector<std::uint32_t*> starts_;
  std::vector<std::uint32_t*> ends_;

  // Space for a call.
  Slots slots_;
  std::vector<Mass> sums_;
};

}  // namespace roughcut::learners
