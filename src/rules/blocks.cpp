#include "roughcut/rules/blocks.hpp"

#include <algorithm>
#include <bit>

#include "roughcut/rules/block_cover.hpp"
#include "roughcut/search/item_index.hpp"

namespace roughcut {
namespace {

// The rows, in the order of their items. A row's first items, packed into one number, settle nearly
// every comparison without a visit to the row.
std::vector<std::pair<Word, Row>> in_item_order(const ItemRows& rows) {
  std::vector<std::pair<Item, Item>> ranges;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto items = rows[row];
    if (ranges.size() < items.size()) ranges.resize(items.size(), {no_item, 0});
    for (std::size_t at = 0; at < items.size(); ++at) {
      ranges[at] = {std::min(ranges[at].first, items[at]), std::max(ranges[at].second, items[at])};
    }
  }
  std::vector<int> widths;
  int bits = 0;
  for (const auto& [least, most] : ranges) {
    const auto width = static_cast<int>(std::bit_width(most - least + 1));
    bits += width;
    if (bits > static_cast<int>(word_bits)) break;
    widths.push_back(width);
  }

  std::vector<std::pair<Word, Row>> order(rows.size());
  for (Row row = 0; row < rows.size(); ++row) {
    const auto items = rows[row];
    Word key = 0;
    for (std::size_t at = 0; at < widths.size(); ++at) {
      key = key << widths[at] | (at < items.size() ? items[at] - ranges[at].first + 1 : 0);
    }
    order[row] = {key, row};
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::ranges::lexicographical_compare(rows[a.second], rows[b.second]);
  });
  return order;
}

// The classes over all columns, in the order of their items, and the decisions in each.
struct SortedClasses {
  ItemRows rows;
  std::vector<Count> sizes;
  std::vector<Code> decisions;
  std::vector<std::size_t> decision_starts;

  explicit SortedClasses(const ItemRows& source) : rows{.parents = source.parents} {
    rows.items.reserve(source.items.size());
    for (const auto& [key, row] : in_item_order(source)) {
      if (rows.size() == 0 || !std::ranges::equal(source[row], rows[rows.size() - 1])) {
        rows.items.insert(rows.items.end(), source[row].begin(), source[row].end());
        rows.end_row(1, 0);
        sizes.push_back(0);
        decision_starts.push_back(decisions.size());
      }
      sizes.back() += source.weights[row];
      decisions.push_back(source.decisions[row]);
    }
    decision_starts.push_back(decisions.size());
  }

  [[nodiscard]] bool has(Row row, Code decision) const {
    const Code* const end = decisions.data() + decision_starts[row + 1];
    return std::find(decisions.data() + decision_starts[row], end, decision) != end;
  }
};

}  // namespace

struct BlockFinder::State {
  const Vocabulary& vocabulary;
  Job& job;
  SortedClasses classes;
  ItemIndex index{classes.rows, 1, true, job};
};

BlockFinder::BlockFinder(const Itemized& data, Job& job)
    : state_(new State{data.vocabulary, job, SortedClasses(data.rows)}) {}

BlockFinder::~BlockFinder() = default;

Blocks BlockFinder::blocks_of(const RuleView& rule) const {
  if (rule.count == rule.covered) return {};
  const auto& [vocabulary, job, classes, index] = *state_;
  job.check();
  std::vector<bool> mentioned(vocabulary.columns.size());
  for (const Item item : rule.items) mentioned[vocabulary.conditions[item].column] = true;
  const std::vector<BitPosition> positions = index.matching(rule.items);
  const auto supports = [&](BitPosition position) {
    return classes.has(index.row(position), rule.conclusion);
  };

  // Only the exceptions' items can be in a block. They are numbered anew, in order, so that the
  // work follows the rule's rows and not the table's.
  thread_local std::vector<Item> local_numbers;
  local_numbers.resize(std::max(local_numbers.size(), index.items()), no_item);
  std::vector<Item> usable;
  for (const BitPosition position : positions) {
    if (supports(position)) continue;
    for (const Item item : index.items_at(position)) {
      if (local_numbers[item] != no_item) continue;
      if (mentioned[vocabulary.conditions[item].column]) continue;
      usable.push_back(item);
      local_numbers[item] = 0;
    }
  }
  std::ranges::sort(usable);
  for (Item local = 0; local < usable.size(); ++local) local_numbers[usable[local]] = local;
  ItemRows rows;
  std::size_t most_items = 0;
  for (const BitPosition position : positions) most_items += index.items_at(position).size();
  rows.items.reserve(most_items);
  for (const BitPosition position : positions) {
    for (const Item item : index.items_at(position)) {
      if (local_numbers[item] != no_item) rows.items.push_back(local_numbers[item]);
    }
    rows.starts.push_back(rows.items.size());
  }
  for (const Item item : usable) local_numbers[item] = no_item;

  BlockProblem problem{.items = usable.size()};
  for (std::size_t at = 0; at < positions.size(); ++at) {
    (supports(positions[at]) ? problem.supporters : problem.exceptions).push_back(rows[at]);
  }
  Blocks blocks = cover_exceptions(problem, job);
  for (auto& block : blocks) {
    for (Item& item : block) item = usable[item];
  }
  return blocks;
}

Count BlockFinder::rows_removed(const RuleView& rule, std::span<const Item> block) const {
  state_->job.check();
  std::vector<Item> items(block.begin(), block.end());
  items.insert(items.end(), rule.items.begin(), rule.items.end());
  Count rows = 0;
  for (const BitPosition position : state_->index.matching(items)) {
    rows += state_->classes.sizes[state_->index.row(position)];
  }
  return rows;
}

}  // namespace roughcut
