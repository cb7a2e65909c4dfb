#include "roughcut/model/learners/slot_weigher.hpp"

#include <algorithm>
#include <cstdlib>

namespace roughcut::learners {
namespace {

constexpr std::size_t fewest_bins = 64;
constexpr std::size_t fewest_bitmap_bytes = std::size_t{768} << 10;
constexpr std::size_t fewest_words_per_weight = 8;
constexpr std::size_t sets_remembered = 96;
constexpr std::size_t sketch_words = 32;
// Finding a like set takes a few passes over the words, which a set of fewer strips cannot repay.
constexpr std::size_t fewest_strips_per_word = 2;
// A set that differs from a remembered one by less than this share takes its place.
constexpr double share_for_the_same_set = 0.4;

}  // namespace

bool SlotWeigher::suits(const Sample& sample) {
  return sample.bins() > fewest_bins &&
         sums_for(sample) * sample.words() * sizeof(Word) >= fewest_bitmap_bytes &&
         sample.words() >= fewest_words_per_weight * SlotRows::distinct_weights(sample).size();
}

SlotWeigher::SlotWeigher(const Sample& sample, Job& job)
    : sample_(sample),
      rows_(sample, job),
      remembered_(sets_remembered),
      sketches_(sets_remembered * sketch_words),
      sketch_(sketch_words),
      distances_(sets_remembered),
      places_(sample.words() + list_padding) {}

Mass SlotWeigher::weigh(const SlotWords& words, std::span<Mass> sums) {
  const auto [size, mass] = measure(words);
  if (std::size_t(size) * rows_.strips_for_most_slots() <
      fewest_strips_per_word * sample_.words()) {
    std::ranges::fill(sums, 0);
    rows_.add(words, 1, sums);
  } else {
    weigh_from_memory(words, size, sums);
  }
  rows_.put_in_order_of_bins(sums);
  return mass;
}

void SlotWeigher::weigh_from_memory(const SlotWords& words, Count size, std::span<Mass> sums) {
  slots_.assign(sample_.words(), 0);
  for (const std::uint32_t place : words.places) slots_[place] = words.slots[place];

  const std::size_t nearest = nearest_remembered(size);
  Remembered& like = remembered_[nearest];
  const Count shared =
      like.size > 0 ? count_both(slots_.data(), like.slots.data(), slots_.size()) : 0;
  const Count distance = size + like.size - 2 * shared;
  if (distance < size) {
    like.last_use = ++uses_;
    std::ranges::copy(like.sums, sums.begin());
    if (size > shared) add_difference(slots_, like.slots, 1, sums);
    if (like.size > shared) add_difference(like.slots, slots_, -1, sums);
  } else {
    std::ranges::fill(sums, 0);
    rows_.add(words, 1, sums);
  }
  const std::size_t stalest =
      std::ranges::min_element(remembered_, {}, &Remembered::last_use) - remembered_.begin();
  remember(double(distance) < share_for_the_same_set * double(size) ? nearest : stalest, size,
           sums);
}

void SlotWeigher::add_difference(const Slots& slots, const Slots& without, int sign,
                                 std::span<Mass> sums) {
  difference_.resize(slots.size());
  keep_by_parity(slots, std::array{without.data()}, true, difference_.data());
  std::uint32_t* end = list_occupied(difference_.data(), 0, slots.size(), places_.data());
  rows_.add({difference_.data(), sample_.weights().data(), {places_.data(), end}}, sign, sums);
}

// A guess from the sketches, which can cost time but never exactness.
std::size_t SlotWeigher::nearest_remembered(Count size) {
  for (std::size_t at = 0; at < sketch_words; ++at) {
    sketch_[at] = slots_[at * slots_.size() / sketch_words];
  }
  count_differences(sketch_, sketches_, distances_.data());
  for (std::size_t index = 0; index < sets_remembered; ++index) {
    distances_[index] = distances_[index] * Count(slots_.size() / sketch_words) +
                        std::abs(remembered_[index].size - size);
  }
  return std::ranges::min_element(distances_) - distances_.begin();
}

void SlotWeigher::remember(std::size_t index, Count size, std::span<const Mass> sums) {
  Remembered& set = remembered_[index];
  set.slots.swap(slots_);
  set.size = size;
  set.sums.assign(sums.begin(), sums.end());
  set.last_use = ++uses_;
  std::ranges::copy(sketch_, &sketches_[index * sketch_words]);
}

}  // namespace roughcut::learners
