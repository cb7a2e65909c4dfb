#include "roughcut/model/learners/slot_weigher.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "roughcut/job/memory.hpp"
#include "roughcut/search/bits.hpp"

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

std::vector<std::uint64_t> distinct_weights(const Sample& sample) {
  std::vector<std::uint64_t> weights;
  for (const Sample::Stretch& stretch : sample.stretches()) {
    weights.push_back(sample.weights()[stretch.begin]);
  }
  std::ranges::sort(weights);
  weights.erase(std::ranges::unique(weights).begin(), weights.end());
  return weights;
}

}  // namespace

bool SlotWeigher::suits(const Sample& sample) {
  return sample.bins() > fewest_bins &&
         sums_for(sample) * sample.words() * sizeof(Word) >= fewest_bitmap_bytes &&
         sample.words() >= fewest_words_per_weight * distinct_weights(sample).size();
}

SlotWeigher::SlotWeigher(const Sample& sample, Job& job)
    : sample_(sample),
      strips_each_((sums_for(sample) + Strip::width - 1) / Strip::width),
      weights_(distinct_weights(sample)),
      remembered_(sets_remembered),
      sketches_(sets_remembered * sketch_words),
      sketch_(sketch_words),
      distances_(sets_remembered),
      places_(sample.words() + list_padding) {
  const std::size_t strips = (sample.words() * word_bits + 1) * strips_each_;
  job.require_memory(strips * sizeof(Strip));
  strips_.reserve(strips);
  map_ahead(strips_.data(), strips * sizeof(Strip));
  strips_.resize(strips);
  sample.for_each_word_of_each_bin(job, [&](std::size_t bin, std::size_t word, Word slots) {
    Strip* first = &strips_[word * word_bits * strips_each_ + bin / Strip::width];
    for_each_bit(slots,
                 [&](std::size_t bit) { first[bit * strips_each_].set(bin % Strip::width); });
  });

  std::vector<std::size_t> room(weights_.size(), list_padding);
  for (const std::uint64_t weight : sample.weights()) {
    list_of_word_.push_back(std::ranges::lower_bound(weights_, weight) - weights_.begin());
    room[list_of_word_.back()] += word_bits;
  }
  lists_.resize(sample.words() * word_bits + weights_.size() * list_padding);
  std::uint32_t* start = lists_.data();
  for (const std::size_t size : room) starts_.push_back(std::exchange(start, start + size));
  ends_ = starts_;
}

Mass SlotWeigher::weigh(const SlotWords& words, std::span<Mass> sums) {
  const auto [size, mass] = measure(words);
  if (std::size_t(size) * strips_each_ < fewest_strips_per_word * sample_.words()) {
    std::ranges::fill(sums, 0);
    add(words, 1, sums);
    return mass;
  }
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
    add(words, 1, sums);
  }
  const std::size_t stalest =
      std::ranges::min_element(remembered_, {}, &Remembered::last_use) - remembered_.begin();
  remember(double(distance) < share_for_the_same_set * double(size) ? nearest : stalest, size,
           sums);
  return mass;
}

void SlotWeigher::add(const SlotWords& words, int sign, std::span<Mass> sums) {
  list_slots(words, list_of_word_.data(), ends_.data());
  const auto in_no_bin = static_cast<std::uint32_t>(sample_.words() * word_bits);
  for (std::size_t list = 0; list < weights_.size(); ++list) {
    const std::size_t size = ends_[list] - starts_[list];
    if (size == 0) continue;
    std::fill_n(std::exchange(ends_[list], starts_[list]), strips_at_once, in_no_bin);
    const std::size_t padded = (size + strips_at_once - 1) / strips_at_once * strips_at_once;
    add_strips(strips_.data(), {starts_[list], padded}, sign * std::int32_t(weights_[list]), sums);
  }
}

void SlotWeigher::add_difference(const Slots& slots, const Slots& without, int sign,
                                 std::span<Mass> sums) {
  difference_.resize(slots.size());
  keep_by_parity(slots, std::array{without.data()}, true, difference_.data());
  std::uint32_t* end = list_occupied(difference_.data(), 0, slots.size(), places_.data());
  add({difference_.data(), sample_.weights().data(), {places_.data(), end}}, sign, sums);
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
