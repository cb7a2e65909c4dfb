#include "roughcut/search/witnesses.hpp"

#include <algorithm>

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
  required_.clear();
  for (const Item item : items_) {
    if (item != excluded) required_.push_back(item);
  }
  if (added != no_item && added != excluded) required_.push_back(added);
  if (by_parent_ && index_->parent(excluded) != no_item) {
    required_.push_back(index_->parent(excluded));
  }

  const std::size_t limit = words_of(kind);
  const std::size_t before_wrap = index_->words() - positives_.end;
  for (std::size_t searched = watch.searched; searched < limit;) {
    const WordRange range = searched < before_wrap
                                ? WordRange{positives_.end + searched, index_->words()}
                                : WordRange{searched - before_wrap, limit - before_wrap};
    const std::size_t word = index_->find(required_, excluded, range, watch.rows);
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

bool Witnesses::all_needed_with(Item item, Kind kind) {
  const std::size_t limit = words_of(kind);
  for (std::size_t position = 0; position < items_.size(); ++position) {
    Watch watch = watches_[position];
    if (watch.searched > limit) return false;
    if ((watch.rows & index_->word(item, watch.word)) != 0) continue;
    if (!hunt(position, item, kind, watch)) return false;
  }
  Watch own;
  return !by_parent_ || index_->parent(item) == no_item || hunt(items_.size(), item, kind, own);
}

}  // namespace roughcut
