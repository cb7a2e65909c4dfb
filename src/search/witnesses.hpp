#pragma once

#include <vector>

#include "roughcut/search/item_index.hpp"

namespace roughcut {

/// A set of items, with proof that each is needed: a witness, a row that fails that item alone.
///
/// Only one word of witnesses is kept for each item, as SAT solvers watch a literal. Adding an
/// item can only remove witnesses, so when a word runs out the hunt goes on from there.
class Witnesses {
 public:
  enum class Kind { any_row, negative };

  /// The empty set. With `by_parent`, a witness must match its item's parent, which proves that
  /// the item cannot be made more general either.
  void start(const ItemIndex& index, Code decision, bool by_parent);
  /// The set of `parent`, and one item more.
  void extend(const Witnesses& parent, Item item);

  /// Whether every item has a witness.
  bool all_needed(Kind kind);
  /// Whether, with `item` added, each would have witnesses that weigh more than `spare`, given that
  /// the rows of this kind which `item` excludes do.
  bool all_needed_with(Item item, Kind kind, Count spare);

  [[nodiscard]] std::span<const Item> items() const { return items_; }

 private:
  /// Words are searched in a ring that starts after the positives, so negatives come first.
  struct Watch {
    Word rows = 0;
    std::uint32_t word = 0;
    std::uint32_t searched = 0;
  };

  bool hunt(std::size_t position, Item added, Kind kind, Watch& watch);
  [[nodiscard]] std::size_t words_of(Kind kind) const {
    return index_->words() - (kind == Kind::negative ? positives_.size() : 0);
  }

  const ItemIndex* index_ = nullptr;
  WordRange positives_;
  bool by_parent_ = false;
  std::vector<Item> items_;
  std::vector<Watch> watches_;

  // What the witness being hunted must match: as bitmaps, if every item has one.
  std::vector<Item> required_;
  std::vector<const Word*> required_bitmaps_;
};

}  // namespace roughcut
