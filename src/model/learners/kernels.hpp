#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "roughcut/search/kernels.hpp"

/// The learners' vector code. Sums are whole numbers or are taken in one fixed order, so every
/// processor gets the same bits.
namespace roughcut::learners {

/// A weight, or a sum of weights, in steps so fine that rounding does not matter.
using Mass = std::int64_t;
inline constexpr double heaviest_word = 0x1p26;

/// One word of each of several bitmaps. With the bitmaps side by side, a search can skip every word
/// in which it has no slots left, and each word can have any weight.
struct alignas(64) Tile {
  static constexpr std::size_t width = 32;
  std::array<Word, width> words{};
};

/// Some of the slots of one word, which all weigh the same.
struct WeightedWord {
  Word slots;
  std::uint32_t place;
  std::uint32_t weight;
};

/// For each of a tile's bitmaps, the weight of the given slots in it. `tiles` has one for each
/// word.
void weigh_tile(const Tile* tiles, std::span<const WeightedWord> words, Mass* sums);

/// The weight of the given slots that are in `bitmap`.
Mass weigh_within(std::span<const WeightedWord> words, const Word* bitmap);

/// The weight of the slots in both bitmaps; `weights` has an entry for each word.
Mass weigh_both(const Word* a, const Word* b, std::span<const std::uint64_t> weights);

/// A number for each slot of a word.
struct alignas(64) SlotValues {
  std::array<float, word_bits> of_slot{};
};

/// How likely each slot's label is thought to be one label: `odds` over `totals`.
struct LabelOdds {
  SlotValues* odds;
  SlotValues* totals;
  std::size_t words;
  std::size_t own_begin;  ///< The words whose slots do have that label.
  std::size_t own_end;
};

/// Sets `errors` to how far each slot of `chosen` is from the truth, and 0 for the others.
/// Then draws slots, each with a chance of its error over its word's entry in `scales`: the word's
/// largest error, or `least_scale` if that is more. `noise` is even between 0 and 1, and has 64
/// numbers from each of `offsets` on.
struct ErrorDraw {
  const Word* chosen;
  float least_scale;
  const float* noise;
  const std::uint16_t* offsets;
  SlotValues* errors;
  float* scales;
  Word* drawn;
};
void draw_errors(const LabelOdds& label, const ErrorDraw& draw);

/// The slope and the curvature of the log likelihood, inside a set of slots and outside it.
struct Slopes {
  double slope_inside = 0;
  double curvature_inside = 0;
  double slope_outside = 0;
  double curvature_outside = 0;
};
Slopes sum_slopes(const LabelOdds& label, const SlotValues* errors, const float* weights,
                  const Word* inside);

/// Multiplies the odds by one factor inside a set of slots and by another outside it.
void scale_odds(const LabelOdds& label, const Word* inside, float factor_inside,
                float factor_outside);

/// Turns odds into probabilities. `odds` has all the words of one label, then of the next.
void normalize_odds(std::span<SlotValues> odds, std::span<SlotValues> totals);

}  // namespace roughcut::learners
