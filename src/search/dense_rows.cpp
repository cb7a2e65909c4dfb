#include "roughcut/search/dense_rows.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace roughcut {
namespace {

// With fewer, packing costs more than the counting that it saves.
constexpr std::size_t fewest_candidates_to_pack = 12;
constexpr std::size_t fewest_words_to_pack = 16;

Word low_bits(std::size_t count) {
  return count >= word_bits ? ~Word{0} : (Word{1} << count) - 1;
}

}  // namespace

Word* DenseRows::Side::reset(std::size_t new_offset, std::size_t new_words) {
  offset = new_offset;
  words = new_words;
  if (bits.size() < words + line_words) bits.resize(words + line_words);
  return bits.data();
}

void DenseRows::start(const ItemIndex& index, Code decision) {
  const auto copy = [&](Side& side, WordRange range) {
    Word* const bits = side.reset(range.begin, range.size());
    std::fill_n(std::copy_n(index.occupied() + range.begin, range.size(), bits), line_words, 0);
  };
  const WordRange own = index.words_of(decision);
  copy(positives_, own);
  if (own.begin == 0) {
    copy(negatives_, {own.end, index.words()});
  } else if (own.end == index.words()) {
    copy(negatives_, {0, own.begin});
  } else {
    copy(negatives_, {0, index.words()});
    std::fill_n(negatives_.bits.data() + own.begin, own.size(), 0);
  }
  shifts_ = index.shifts();
}

void DenseRows::narrow(const DenseRows& parent, const Word* bitmap) {
  shifts_ = parent.shifts_;
  for (auto [side, from] :
       {std::pair(&positives_, parent.positives()), std::pair(&negatives_, parent.negatives())}) {
    intersect(from, bitmap, side->reset(from.offset, from.words));
  }
}

// Switches to the layout in the scratch space, and returns room for the bitmaps over it.
Word* DenseRows::adopt_layout(std::size_t positive_words, std::size_t bitmaps) {
  const std::size_t words = new_occupied_.size();
  new_occupied_.resize(words + line_words);
  const auto take = [&](Side& side, std::size_t offset, std::size_t size) {
    std::fill_n(std::copy_n(&new_occupied_[offset], size, side.reset(offset, size)), line_words, 0);
  };
  take(positives_, 0, positive_words);
  take(negatives_, positive_words, words - positive_words);

  storage_ = std::make_shared<Word[]>((bitmaps + 1) * words + 2 * line_words);
  std::ranges::copy(new_shifts_, storage_.get());
  const bool weighted = std::ranges::any_of(new_shifts_, [](Word shift) { return shift != 0; });
  shifts_ = weighted ? storage_.get() : nullptr;
  return storage_.get() + words + line_words;
}

void DenseRows::gather(const ItemIndex& index, std::span<const BitPosition> positives,
                       std::span<const BitPosition> negatives, std::span<Candidate> candidates,
                       std::vector<std::uint32_t>& places) {
  new_occupied_.clear();
  new_shifts_.clear();
  std::vector<BitPosition> new_positions;
  const auto place_rows = [&](std::span<const BitPosition> positions) {
    std::size_t taken = word_bits;
    for (const BitPosition position : positions) {
      if (taken == word_bits || index.shift(position) != new_shifts_.back()) {
        new_occupied_.push_back(0);
        new_shifts_.push_back(index.shift(position));
        taken = 0;
      }
      new_positions.push_back((new_occupied_.size() - 1) * word_bits + taken);
      new_occupied_.back() = low_bits(++taken);
    }
    return new_occupied_.size();
  };
  const std::size_t positive_words = place_rows(positives);
  const std::size_t words = place_rows(negatives);

  // Bitmap 0 takes the items that are no candidates, which saves a branch.
  Word* const bitmaps = adopt_layout(positive_words, candidates.size() + 1);
  std::uint32_t place = 0;
  for (Candidate& candidate : candidates) {
    places[candidate.item] = ++place;
    candidate.bitmap = bitmaps + place * words;
  }
  const BitPosition* new_position = new_positions.data();
  for (const std::span<const BitPosition> positions : {positives, negatives}) {
    index.visit_rows(positions, [&](std::size_t, std::span<const Item> items) {
      Word* const column = bitmaps + *new_position / word_bits;
      const Word bit = Word{1} << (*new_position++ % word_bits);
      for (const Item item : items) column[places[item] * words] |= bit;
    });
  }
  for (const Candidate& candidate : candidates) places[candidate.item] = 0;
}

std::size_t DenseRows::shrink(std::span<Candidate> candidates, Count positives, Count negatives) {
  const std::size_t old_words = positives_.words + negatives_.words;
  if (candidates.size() < fewest_candidates_to_pack || old_words < fewest_words_to_pack) return 0;
  const auto rows_in = [](const Side& side) {
    return count_both(side.bits.data(), side.bits.data(), side.words);
  };
  const Count rows =
      shifts_ == nullptr ? positives + negatives : rows_in(positives_) + rows_in(negatives_);
  if (2 * words_for(rows) > old_words) return 0;

  new_occupied_.clear();
  new_shifts_.clear();
  steps_.clear();
  std::size_t taken = 0;
  Word shift = 0;
  const auto add_step = [&](Word chosen, std::size_t from, bool fills_word) {
    steps_.push_back({chosen, static_cast<std::uint32_t>(from),
                      static_cast<std::uint32_t>(new_occupied_.size()),
                      static_cast<std::uint8_t>(taken), fills_word});
    if (!fills_word) return;
    new_occupied_.push_back(chosen == 0 ? low_bits(taken) : ~Word{0});
    new_shifts_.push_back(shift);
  };
  const auto end_word = [&] {
    if (taken > 0) add_step(0, 0, true);
    taken = 0;
  };
  const auto plan = [&](const Mask& side) {
    for (std::size_t word = 0; word < side.words; ++word) {
      const Word chosen = side.bits[word];
      if (chosen == 0) continue;
      if (side.shifts != nullptr && side.shifts[word] != shift) {
        end_word();
        shift = side.shifts[word];
      }
      const std::size_t after = taken + std::popcount(chosen);
      add_step(chosen, side.offset + word, after >= word_bits);
      taken = after % word_bits;
    }
    end_word();
    return new_occupied_.size();
  };
  const std::size_t positive_words = plan(this->positives());
  const std::size_t words = plan(this->negatives());

  Word* bitmap = adopt_layout(positive_words, candidates.size());
  for (Candidate& candidate : candidates) {
    pack(steps_, candidate.bitmap, bitmap);
    candidate.bitmap = bitmap;
    bitmap += words;
  }
  return candidates.size() * steps_.size();
}

}  // namespace roughcut
