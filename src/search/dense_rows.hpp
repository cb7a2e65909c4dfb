#pragma once

#include <memory>
#include <vector>

#include "roughcut/search/item_index.hpp"

namespace roughcut {

/// The rows that a set of items matches, as masks over its candidates' bitmaps.
///
/// The bitmaps start as the index's own. Once most of their rows are masked out, they are packed
/// down to the rest, so that the deep and numerous steps of a search touch only a few words.
class DenseRows {
 public:
  /// All the rows of the index, with those of `decision` as the positives.
  void start(const ItemIndex& index, Code decision);
  /// The rows of `parent` that are in `bitmap`.
  void narrow(const DenseRows& parent, const Word* bitmap);
  /// Takes the listed rows, and makes the candidates' bitmaps over them. `places` is scratch
  /// space with a zero for each item.
  void gather(const ItemIndex& index, std::span<const BitPosition> positives,
              std::span<const BitPosition> negatives, std::span<Candidate> candidates,
              std::vector<std::uint32_t>& places);
  /// Packs the candidates' bitmaps, if they are enough to repay it.
  /// Returns how many words it read for that.
  std::size_t shrink(std::span<Candidate> candidates, Count positives, Count negatives);

  [[nodiscard]] Mask positives() const { return mask(positives_); }
  [[nodiscard]] Mask negatives() const { return mask(negatives_); }
  /// The bitmaps that were made here, if any. Rows narrowed from these refer to them.
  [[nodiscard]] std::shared_ptr<const void> storage() const { return storage_; }

 private:
  struct Side {
    std::size_t offset = 0;
    std::size_t words = 0;
    std::vector<Word> bits;  ///< Never shrinks, to spare allocations.

    Word* reset(std::size_t new_offset, std::size_t new_words);
  };

  [[nodiscard]] Mask mask(const Side& side) const {
    return {side.bits.data(), shifts_ != nullptr ? shifts_ + side.offset : nullptr, side.offset,
            side.words};
  }
  Word* adopt_layout(std::size_t positive_words, std::size_t bitmaps);

  Side positives_;
  Side negatives_;
  const Word* shifts_ = nullptr;
  std::shared_ptr<Word[]> storage_;

  // Scratch space: a new layout's occupied positions and shifts, and how to pack into it.
  std::vector<Word> new_occupied_;
  std::vector<Word> new_shifts_;
  std::vector<PackStep> steps_;
};

}  // namespace roughcut
