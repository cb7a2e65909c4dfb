#include "roughcut/model/folds.hpp"

#include <algorithm>
#include <tuple>

#include "roughcut/job/random.hpp"

namespace roughcut {

Folds::Folds(const Training& training, Count folds, Count seed)
    : table_(training.table), folds_(folds) {
  struct Card {
    Code label;
    Row row;
    std::uint64_t hash;
  };
  std::vector<Card> cards(table_.rows);
  for (Row row = 0; row < cards.size(); ++row) {
    const Code label = training.target.codes[row];
    cards[row] = {label, row, scramble(seed, label)};
  }
  for (const Column& column : table_.columns) {
    for (Card& card : cards) card.hash = scramble(card.hash, column.codes[card.row]);
  }
  std::ranges::sort(cards, {},
                    [](const Card& card) { return std::tuple(card.label, card.hash, card.row); });
  order_.reserve(cards.size());
  for (const Card& card : cards) order_.push_back(card.row);
}

WeightedRows Folds::rows_of(Count fold, bool held_out) const {
  const auto among_first = [&](Count cards) { return (cards + folds_ - 1 - fold) / folds_; };
  WeightedRows taken;
  Count dealt = 0;
  for (const Row row : order_) {
    const Count weight = table_.weight(row);
    const Count in_fold = among_first(dealt + weight) - among_first(dealt);
    dealt += weight;
    const Count part = held_out ? in_fold : weight - in_fold;
    if (part == 0) continue;
    taken.rows.push_back(row);
    if (!table_.weights.empty()) taken.weights.push_back(part);
  }
  return taken;
}

}  // namespace roughcut
