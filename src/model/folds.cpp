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
  first_fold_.resize(cards.size());
  Count dealt = 0;
  for (const Card& card : cards) {
    order_.push_back(card.row);
    first_fold_[card.row] = dealt % folds;
    dealt += table_.weight(card.row);
  }
}

WeightedRows Folds::held_out(Count fold) const {
  WeightedRows taken;
  if (table_.weights.empty()) {
    for (auto card = std::size_t(fold); card < order_.size(); card += folds_) {
      taken.rows.push_back(order_[card]);
    }
    return taken;
  }
  for (const Row row : order_) add(row, weight_in(fold, row), taken);
  return taken;
}

WeightedRows Folds::the_rest(Count fold) const {
  WeightedRows taken;
  taken.rows.reserve(table_.rows);
  for (Row row = 0; row < table_.rows; ++row) {
    add(row, table_.weight(row) - weight_in(fold, row), taken);
  }
  return taken;
}

Count Folds::weight_in(Count fold, Row row) const {
  const Count first = first_fold_[row];
  const Count weight = table_.weight(row);
  if (weight == 1) return first == fold ? 1 : 0;
  return weight / folds_ + ((fold - first + folds_) % folds_ < weight % folds_ ? 1 : 0);
}

void Folds::add(Row row, Count weight, WeightedRows& rows) const {
  if (weight == 0) return;
  rows.rows.push_back(row);
  if (!table_.weights.empty()) rows.weights.push_back(weight);
}

}  // namespace roughcut
