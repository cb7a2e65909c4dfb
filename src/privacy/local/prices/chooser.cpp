#include "roughcut/privacy/local/prices/chooser.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace roughcut::local {

void Chooser::sort(std::span<Option> options) {
  const std::size_t count = options.size();
  if (unsorted_.size() < count) {
    unsorted_.resize(count);
    keys_.resize(count);
  }
  std::ranges::copy(options, unsorted_.begin());
  // A key is the float's bits, in the order of whole numbers, with the place in the lowest few.
  const auto place_bits = static_cast<std::int32_t>(std::bit_ceil(count) - 1);
  for (std::int32_t at = 0; at < std::ssize(options); ++at) {
    const auto bits = std::bit_cast<std::int32_t>(options[at].reduced);
    keys_[at] = ((bits ^ ((bits >> 31) & 0x7fffffff)) & ~place_bits) | at;
  }
  hwy::VQSort(keys_.data(), count, hwy::SortAscending());
  for (std::size_t at = 0; at < count; ++at) options[at] = unsorted_[keys_[at] & place_bits];
}

Chooser::Chooser(const SizeRule& rule) : rule_(rule) {}

// With a cap on the marked copies, and the size that the cap calls for, taking options in order is
// best. What is left to find is the cap, which is near where they stop paying for their dilution.
float Chooser::choose(std::span<Option> options) {
  sort(options);
  if (taken_.size() < options.size()) taken_.resize(options.size());
  const float uncapped = fill(options, std::numeric_limits<Count>::max(), rule_.k);
  if (uncapped == impossible || fits(marked_, size_)) return uncapped;

  const Count cap = std::max(rule_.bound.at_most_of(rule_.k), worthwhile_marked(options));
  const float above = fill_capped(options, cap + 1);
  const float reduced = fill_capped(options, cap);
  return above < reduced ? fill_capped(options, cap + 1) : reduced;
}

Count Chooser::worthwhile_marked(std::span<const Option> options) const {
  // How many marked copies one other copy makes room for.
  const double room_each = rule_.bound.value() / (1 - rule_.bound.value());
  double copies = 0;
  auto other = options.begin();
  double room = 0;  // What those before `other` make.
  for (const Option& option : options) {
    if (option.marked == 0) continue;
    const double end = copies + option.copies;
    while (copies < end) {
      while (other != options.end() && other->marked != 0) ++other;
      if (other == options.end() ||
          option.reduced * room_each + std::max(other->reduced, 0.0F) >= 0) {
        return static_cast<Count>(copies);
      }
      const double next_room = room + other->copies * room_each;
      copies = std::min(end, next_room);
      if (next_room > end) break;
      room = next_room;
      ++other;
    }
  }
  return static_cast<Count>(copies);
}

float Chooser::fill(std::span<const Option> options, Count most_marked, Count size) {
  float reduced = 0;
  Count total = 0;
  Count marked = 0;
  std::size_t at = 0;
  for (; at < options.size() && (total < size || options[at].reduced < 0); ++at) {
    const Option& option = options[at];
    const bool repeats = option.person != nobody &&
                         std::ranges::count(options.first(at), option.person, &Option::person) > 0;
    const Count needed = repeats ? 0 : size - total;
    Count copies = option.reduced < 0 ? option.copies : std::min<Count>(option.copies, needed);
    if (option.marked != 0) {
      copies = std::min(copies, most_marked - marked);
      marked += copies;
    }
    taken_[at] = static_cast<std::uint32_t>(copies);
    total += repeats ? 0 : copies;
    reduced += option.reduced * static_cast<float>(copies);
  }
  end_ = at;
  size_ = total;
  marked_ = marked;
  return total < size ? impossible : reduced;
}

}  // namespace roughcut::local
