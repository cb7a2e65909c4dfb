#include "roughcut/search/item_index.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <numeric>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/search/bits.hpp"
#include "roughcut/table/filling.hpp"

namespace roughcut {
namespace {

// Every item has a bitmap, however rare it is, if that takes this little or about as much as the
// rows themselves.
constexpr std::size_t small_index_words = std::size_t{1} << 20;
constexpr std::size_t words_per_task = 1024;

}  // namespace

ItemIndex::ItemIndex(const ItemRows& rows, Count min_count, bool one_decision, Job& job)
    : source_(rows),
      has_parents_(std::ranges::any_of(rows.parents, [](Item item) { return item != no_item; })) {
  if (has_parents_) add_ancestors();
  job.check();
  lay_out(one_decision, job);
  job.check();
  fill(min_count, job);
}

void ItemIndex::add_ancestors() {
  reserve_to_fill(with_ancestors_.items, items_with_ancestors(source_));
  with_ancestors_.starts.reserve(source_.size() + 1);
  std::vector<std::size_t> last_row(source_.parents.size(), source_.size());
  for (std::size_t row = 0; row < source_.size(); ++row) {
    for (Item item : source_[row]) {
      for (; item != no_item && last_row[item] != row; item = parent(item)) {
        last_row[item] = row;
        with_ancestors_.items.push_back(item);
      }
    }
    with_ancestors_.starts.push_back(with_ancestors_.items.size());
  }
}

void ItemIndex::lay_out(bool one_decision, Job& job) {
  const Code others = one_decision ? 1 : source_.conclusions;
  const auto decision_of = [&](Row row) -> std::size_t {
    return one_decision ? 0 : std::min(source_.decisions[row], others);
  };

  decision_weights_.resize(others + 1);
  Word weight_bits = 0;
  Count digits = 0;
  for (Row row = 0; row < source_.size(); ++row) {
    const Count weight = source_.weights[row];
    decision_weights_[decision_of(row)] += weight;
    total_weight_ += weight;
    weight_bits |= static_cast<Word>(weight);
    digits += weight == 1 ? 1 : std::popcount(static_cast<Word>(weight));
  }

  // Words of unlike weights cannot be packed together, so light rows are better simply repeated.
  const bool repeated = total_weight_ <= digits + digits / 2;
  const std::size_t tiers = repeated ? 1 : std::bit_width(weight_bits);
  const auto for_each_position = [&](auto visit) {
    for (Row row = 0; row < source_.size(); ++row) {
      const std::size_t first = decision_of(row) * tiers;
      if (repeated) {
        for (Count copy = 0; copy < source_.weights[row]; ++copy) visit(row, first);
      } else {
        for_each_bit(source_.weights[row], [&](std::size_t tier) { visit(row, first + tier); });
      }
    }
  };

  std::vector<std::size_t> next_positions((others + 1) * tiers);
  for_each_position([&](Row, std::size_t group) { ++next_positions[group]; });
  std::size_t words = 0;
  for (std::size_t group = 0; group < next_positions.size(); ++group) {
    if (group % tiers == 0) decision_starts_.push_back(words);
    const std::size_t positions = std::exchange(next_positions[group], words * word_bits);
    words += words_for(positions);
    occupied_.resize(words, ~Word{0});
    if (positions % word_bits != 0) occupied_.back() >>= word_bits - positions % word_bits;
    if (!repeated) shifts_.resize(words, group % tiers);
  }
  decision_starts_.push_back(words);
  if (words * word_bits > std::numeric_limits<BitPosition>::max()) {
    throw InputError("there are too many distinct rows to search; use a sample of them");
  }

  job.require_memory(words * word_bits * sizeof(Row));
  rows_.resize(words * word_bits);
  for_each_position([&](Row row, std::size_t group) { rows_[next_positions[group]++] = row; });
  occupied_.resize(words + line_words);
  vacant_.resize(words + line_words);
  if (!repeated) shifts_.resize(words + line_words);
}

void ItemIndex::fill(Count min_count, Job& job) {
  const std::size_t items = source_.parents.size();
  const ItemRows& rows = closed();
  struct ItemTotals {
    Count weight = 0;
    std::size_t positions = 0;
  };
  std::vector<ItemTotals> totals(items);
  for (std::size_t row = 0; row < source_.size(); ++row) {
    const Count weight = source_.weights[row];
    const std::size_t positions =
        shifts_.empty() ? weight : std::popcount(static_cast<Word>(weight));
    for (const Item item : rows[row]) {
      totals[item].weight += weight;
      totals[item].positions += positions;
    }
  }

  weights_.resize(items);
  for (Item item = 0; item < items; ++item) {
    if (totals[item].weight >= min_count) weights_[item] = totals[item].weight;
  }
  const std::size_t kept = items - std::ranges::count(weights_, 0);
  const bool small = kept * words() <= std::max(small_index_words, rows.items.size());
  std::vector<Item> common;
  list_starts_.assign(items + 1, 0);
  for (Item item = 0; item < items; ++item) {
    const std::size_t positions = weights_[item] == 0 ? 0 : totals[item].positions;
    const bool has_bitmap = positions > 0 && (small || positions >= words());
    if (has_bitmap) common.push_back(item);
    list_starts_[item + 1] = list_starts_[item] + (has_bitmap ? 0 : positions);
  }

  // An odd number of lines keeps the bitmaps from all falling in the same cache sets.
  const std::size_t stride = whole_lines(words()) | line_words;
  job.require_memory(common.size() * stride * sizeof(Word) +
                     list_starts_.back() * sizeof(BitPosition));
  bitmap_words_.resize((common.size() + 1) * stride + 2 * line_words);
  const auto address = reinterpret_cast<std::uintptr_t>(bitmap_words_.data());
  Word* const aligned = bitmap_words_.data() + (-address / sizeof(Word)) % line_words;
  bitmaps_.resize(items);
  for (std::size_t at = 0; at < common.size(); ++at) {
    bitmaps_[common[at]] = aligned + at * stride;
  }
  lists_.resize(list_starts_.back());

  const auto for_each_item = [&](WordRange range, auto visit) {
    for (std::size_t word = range.begin; word < range.end; ++word) {
      const auto first = static_cast<BitPosition>(word * word_bits);
      const BitPosition end = first + std::popcount(occupied_[word]);
      for (BitPosition position = first; position < end; ++position) {
        for (const Item item : rows[rows_[position]]) visit(item, position);
      }
    }
  };
  const auto fill_lists = [&] {
    std::vector<std::size_t> next = list_starts_;
    for_each_item({0, words()}, [&](Item item, BitPosition position) {
      if (next[item] < list_starts_[item + 1]) lists_[next[item]++] = position;
    });
  };
  // Items without a bitmap write to a spare one, which saves a branch that is hard to predict.
  std::vector<Word*> targets = bitmaps_;
  std::ranges::replace(targets, nullptr, aligned + common.size() * stride);
  const auto fill_bitmaps = [&](std::size_t begin) {
    for_each_item({begin, std::min(begin + words_per_task, words())},
                  [&](Item item, BitPosition position) {
                    targets[item][position / word_bits] |= Word{1} << (position % word_bits);
                  });
  };
  const std::size_t list_tasks = lists_.empty() ? 0 : 1;
  const std::size_t bitmap_tasks = chunk_count(words(), words_per_task);
  job.parallel_for(list_tasks + bitmap_tasks, [&](std::size_t task, std::size_t) {
    job.check();
    task < list_tasks ? fill_lists() : fill_bitmaps((task - list_tasks) * words_per_task);
  });
}

Word ItemIndex::word_of_list(Item item, std::size_t word) const {
  const std::span<const BitPosition> positions = list(item);
  Word bits = 0;
  for (auto position = std::ranges::lower_bound(positions, word * word_bits);
       position != positions.end() && *position / word_bits == word; ++position) {
    bits |= Word{1} << (*position % word_bits);
  }
  return bits;
}

std::size_t ItemIndex::find(std::span<const Item> required, Item excluded, WordRange range,
                            Word& rows) const {
  boost::container::small_vector<const Word*, 32> bitmaps;
  std::span<const BitPosition> shortest;
  for (const Item item : required) {
    if (bitmaps_[item] != nullptr) {
      bitmaps.push_back(bitmaps_[item]);
    } else if (shortest.empty() || list(item).size() < shortest.size()) {
      shortest = list(item);
    }
  }
  const auto not_excluded = [&](std::size_t at) {
    return excluded == no_item ? ~Word{0} : ~word(excluded, at);
  };

  if (!shortest.empty()) {
    for (auto position = std::ranges::lower_bound(shortest, range.begin * word_bits);
         position != shortest.end() && *position / word_bits < range.end; ++position) {
      const std::size_t at = *position / word_bits;
      rows = not_excluded(at);
      for (const Item item : required) rows = rows == 0 ? 0 : rows & word(item, at);
      if (rows != 0) return at;
    }
    return range.end;
  }

  if (bitmaps.empty()) bitmaps.push_back(occupied());
  const std::span all(bitmaps.data(), bitmaps.size());
  if (excluded != no_item && bitmaps_[excluded] != nullptr) {
    return find_rows(all, bitmaps_[excluded], range.begin, range.end, rows);
  }
  for (std::size_t at = range.begin;; ++at) {
    at = find_rows(all, vacant_.data(), at, range.end, rows);
    if (at == range.end) return at;
    rows &= not_excluded(at);
    if (rows != 0) return at;
  }
}

std::vector<BitPosition> ItemIndex::matching(std::span<const Item> items) const {
  if (items.size() == 1 && bitmaps_[items[0]] == nullptr) {
    return {list(items[0]).begin(), list(items[0]).end()};
  }
  std::vector<BitPosition> positions;
  Word rows = 0;
  for (std::size_t at = 0; (at = find(items, no_item, {at, words()}, rows)) < words(); ++at) {
    for_each_bit(rows, [&](std::size_t bit) { positions.push_back(at * word_bits + bit); });
  }
  return positions;
}

}  // namespace roughcut
