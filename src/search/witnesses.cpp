#include "roughcut/search/witnesses.hpp"

#include <bit>
#include <functional>

namespace roughcut {

void Witnesses::start(const ItemIndex& index, Code decision, bool by_parent) {
  index_ = &index;
  positives_ = index.words_of(decision);
  by_parent_ = by_parent && index.has_parents();
  items_.clear();
  watches_.clear();
}

void Witnesses::extend(const Witnesses& parent, Item item) {
  index_ = parent.index_;
  positives_ = parent.positives_;
  by_parent_ = parent.by_parent_;
  const std::size_t size = parent.items_.size();
  items_.resize(size + 1);
  watches_.resize(size + 1);
  for (std::size_t position = 0; position < size; ++position) {
    items_[position] = parent.items_[position];
    watches_[position] = parent.watches_[position];
    watches_[position].rows &= index_->word(item, watches_[position].word);
  }
  items_[size] = item;
  watches_[size] = {};
}

// Moves the watch on to the next witnesses of the item at `position`, where one past the end means
// the added item itself.
bool Witnesses::hunt(std::size_t position, Item added, Kind kind, Watch& watch) {
  const Item excluded = position < items_.size() ? items_[position] : added;
  const auto list_required = [&](auto& list, auto entry_of) {
    if (list.size() < items_.size() + 2) list.resize(items_.size() + 2);
    std::size_t size = 0;
    for (const Item item : items_) {
      list[size] = entry_of(item);
      size += static_cast<std::size_t>(item != excluded);
    }
    if (added != no_item && added != excluded) list[size++] = entry_of(added);
    if (by_parent_ && index_->parent(excluded) != no_item) {
      list[size++] = entry_of(index_->parent(excluded));
    }
    return std::span(list).first(size);
  };
  const auto bitmaps =
      list_required(required_bitmaps_, [&](Item item) { return index_->bitmap(item); });
  const auto find = [&](WordRange range) {
    if (index_->has_lists() || bitmaps.empty()) {
      return index_->find(list_required(required_, std::identity()), excluded, range, watch.rows);
    }
    return find_rows(bitmaps, index_->bitmap(excluded), range.begin, range.end, watch.rows);
  };

  const std::size_t limit = words_of(kind);
  const std::size_t before_wrap = index_->words() - positives_.end;
  for (std::size_t searched = watch.searched; searched < limit;) {
    const WordRange range = searched < before_wrap
                                ? WordRange{positives_.end + searched, index_->words()}
                                : WordRange{searched - before_wrap, limit - before_wrap};
    const std::size_t word = find(range);
    searched += word - range.begin;
    if (word < range.end) {
      watch.word = static_cast<std::uint32_t>(word);
      watch.searched = static_cast<std::uint32_t>(searched + 1);
      return true;
    }
  }
  return false;
}

bool Witnesses::all_needed(Kind kind) {
  for (std::size_t position = 0; position < items_.size(); ++position) {
    Watch& watch = watches_[position];
    if (watch.rows == 0 && !hunt(position, no_item, kind, watch)) return false;
  }
  return true;
}

bool Witnesses::all_needed_with(Item item, Kind kind, Count spare) {
  const auto is_needed = [&](std::size_t position, Watch watch) {
    for (Count weight = 0;;) {
      if (watch.rows != 0) {
        if (spare == 0) return true;
        weight += Count{std::popcount(watch.rows)} << index_->shift(watch.word * word_bits);
        if (weight > spare) return true;
      }
      if (!hunt(position, item, kind, watch)) return false;
    }
  };
  const std::size_t limit = words_of(kind);
  for (std::size_t position = 0; position < items_.size(); ++position) {
    Watch watch = watches_[position];
    watch.rows &= index_->word(item, watch.word);
    if (watch.searched > limit || !is_needed(position, watch)) return false;
  }
  return !by_parent_ || index_->parent(item) == no_item || is_needed(items_.size(), {});
}

}  // namespace roughcut
