#pragma once

#include <span>
#include <vector>

#include "roughcut/job/job.hpp"
#include "roughcut/search/kernels.hpp"

namespace roughcut {

/// A bit's number in the index's bitmaps.
using BitPosition = std::uint32_t;

/// A run of words.
struct WordRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// The rows of each item.
///
/// Rows are laid out in positions, by decision, and each decision starts a new word. A heavy row
/// takes one position for each binary digit of its weight. Common items have a bitmap and rare ones
/// a list of positions, so that memory follows the items present.
class ItemIndex {
 public:
  /// Items with less than `min_count` weight are left out. With `one_decision`, all rows are taken
  /// as examples of conclusion 0. The index refers to `rows`.
  ItemIndex(const ItemRows& rows, Count min_count, bool one_decision, Job& job);

  [[nodiscard]] std::size_t items() const { return weights_.size(); }
  [[nodiscard]] Item parent(Item item) const { return source_.parents[item]; }
  [[nodiscard]] bool at_or_under(Item item, Item ancestor) const {
    while (item != no_item && item > ancestor) item = parent(item);
    return item == ancestor;
  }
  [[nodiscard]] bool has_parents() const { return has_parents_; }
  /// Zero for an item that was left out.
  [[nodiscard]] Count weight(Item item) const { return weights_[item]; }
  [[nodiscard]] Count total_weight() const { return total_weight_; }

  [[nodiscard]] Code conclusions() const { return static_cast<Code>(decision_weights_.size() - 1); }
  [[nodiscard]] Count decision_weight(Code decision) const { return decision_weights_[decision]; }
  [[nodiscard]] WordRange words_of(Code decision) const {
    return {decision_starts_[decision], decision_starts_[decision + 1]};
  }

  [[nodiscard]] std::size_t words() const { return decision_starts_.back(); }
  /// The positions that hold a row.
  [[nodiscard]] const Word* occupied() const { return occupied_.data(); }
  /// As Mask::shifts.
  [[nodiscard]] const Word* shifts() const { return shifts_.empty() ? nullptr : shifts_.data(); }
  [[nodiscard]] Word shift(BitPosition position) const {
    return shifts_.empty() ? 0 : shifts_[position / word_bits];
  }
  [[nodiscard]] Row row(BitPosition position) const { return rows_[position]; }
  /// All that the position's row matches, ancestors included.
  [[nodiscard]] std::span<const Item> items_at(BitPosition position) const {
    return closed()[rows_[position]];
  }

  /// Calls `visit(at, items_at(positions[at]))` for each, fetching rows ahead of time.
  template <typename Visit>
  void visit_rows(std::span<const BitPosition> positions, Visit visit) const {
    constexpr std::size_t ahead = 8;
    const ItemRows& rows = closed();
    for (std::size_t at = 0; at < positions.size(); ++at) {
      if (at + 3 * ahead < positions.size()) {
        __builtin_prefetch(&rows_[positions[at + 3 * ahead]]);
        __builtin_prefetch(&rows.starts[rows_[positions[at + 2 * ahead]]]);
        __builtin_prefetch(rows.items.data() + rows.starts[rows_[positions[at + ahead]]]);
      }
      visit(at, rows[rows_[positions[at]]]);
    }
  }

  [[nodiscard]] bool has_lists() const { return !lists_.empty(); }
  /// Null for an item that has a list instead.
  [[nodiscard]] const Word* bitmap(Item item) const { return bitmaps_[item]; }
  [[nodiscard]] std::span<const BitPosition> list(Item item) const {
    return std::span(lists_).subspan(list_starts_[item],
                                     list_starts_[item + 1] - list_starts_[item]);
  }
  /// One word of the item's bitmap, whether or not it has one.
  [[nodiscard]] Word word(Item item, std::size_t word) const {
    return bitmaps_[item] != nullptr ? bitmaps_[item][word] : word_of_list(item, word);
  }

  /// The first word in `range` with rows that match all of `required` and not `excluded`, which
  /// may be `no_item`; or the range's end. Those rows go to `rows`.
  std::size_t find(std::span<const Item> required, Item excluded, WordRange range,
                   Word& rows) const;
  /// The positions that match all the items, in order.
  [[nodiscard]] std::vector<BitPosition> matching(std::span<const Item> items) const;

 private:
  [[nodiscard]] const ItemRows& closed() const { return has_parents_ ? with_ancestors_ : source_; }
  [[nodiscard]] Word word_of_list(Item item, std::size_t word) const;
  void add_ancestors();
  void lay_out(bool one_decision, Job& job);
  void fill(Count min_count, Job& job);

  const ItemRows& source_;
  bool has_parents_ = false;
  ItemRows with_ancestors_;

  Count total_weight_ = 0;
  std::vector<Count> decision_weights_;
  std::vector<std::size_t> decision_starts_;
  std::vector<Row> rows_;
  std::vector<Word> occupied_;
  std::vector<Word> vacant_;
  std::vector<Word> shifts_;

  std::vector<Count> weights_;
  std::vector<Word> bitmap_words_;  ///< Each bitmap starts on a cache line.
  std::vector<Word*> bitmaps_;
  std::vector<std::size_t> list_starts_;
  std::vector<BitPosition> lists_;
};

}  // namespace roughcut
