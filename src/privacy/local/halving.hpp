#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <vector>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/source.hpp"

/// Halves a set again and again, at borders (borders.hpp) that are judged on a sample of its rows.
namespace roughcut::local {

struct Border {
  double worth = 0;
  std::size_t column = 0;
  Code rank = 0;  ///< Of the first value after it.
};

inline constexpr std::size_t border_sample = 96;

/// The best borders of a few columns, best first. Each worth is lowered by up to `noise` of itself.
/// Columns that hold secrets have none.
std::vector<Border> best_borders(const Source& source, std::span<const Row> sample, double noise,
                                 Random& random);

template <typename Item>
using Halves = std::array<std::vector<Item>, 2>;

/// The halves at the best border that `acceptable(half)` allows on both sides. `row_of(item)` is
/// the row that speaks for an item. Items keep their order.
template <typename Item, typename RowOf, typename Acceptable>
std::optional<Halves<Item>> halve_at_border(const Source& source, const std::vector<Item>& items,
                                            double noise, Random& random, const RowOf& row_of,
                                            const Acceptable& acceptable,
                                            std::size_t sample_size = border_sample) {
  std::vector<Row> sample(sample_size);
  for (Row& row : sample) row = row_of(items[random.below(items.size())]);
  for (const Border& border : best_borders(source, sample, noise, random)) {
    // The sides come first, in a loop that never waits for a cell.
    std::vector<std::uint8_t> sides(items.size());
    std::ranges::transform(items, sides.begin(), [&](const Item& item) {
      return source.rank(border.column, row_of(item)) >= border.rank;
    });
    const auto upper = static_cast<std::size_t>(std::ranges::count(sides, 1));
    Halves<Item> halves{std::vector<Item>(items.size() - upper), std::vector<Item>(upper)};
    std::array next{halves[0].data(), halves[1].data()};
    for (std::size_t at = 0; at < items.size(); ++at) *next[sides[at]]++ = items[at];
    if (acceptable(halves[0]) && acceptable(halves[1])) return halves;
  }
  return std::nullopt;
}

/// Applies `halve(items, random, worker)` to every set that it yields, until it yields no more.
template <typename Item, typename Halve>
std::vector<std::vector<Item>> halve_repeatedly(std::vector<Item> whole, std::uint64_t seed,
                                                Job& job, const Halve& halve) {
  std::vector<std::vector<Item>> done;
  std::vector<std::vector<Item>> open;
  open.push_back(std::move(whole));
  while (!open.empty()) {
    seed = scramble(seed, 0);
    std::vector<std::optional<Halves<Item>>> halves(open.size());
    job.parallel_for(open.size(), [&](std::size_t index, std::size_t worker) {
      job.check_all_but_time();
      Random random(seed + index);
      halves[index] = halve(open[index], random, worker);
      if (halves[index]) open[index] = std::vector<Item>();
    });
    std::vector<std::vector<Item>> next;
    for (std::size_t index = 0; index < open.size(); ++index) {
      if (halves[index]) {
        std::ranges::move(*halves[index], std::back_inserter(next));
      } else {
        done.push_back(std::move(open[index]));
      }
    }
    open = std::move(next);
  }
  return done;
}

/// Deals the items in turn, for a set that no border can halve. If they are sorted by their marks,
/// each half gets the same share of each.
template <typename Item>
Halves<Item> dealt_in_turn(const std::vector<Item>& items) {
  Halves<Item> halves;
  for (std::size_t at = 0; at < items.size(); ++at) halves[at % 2].push_back(items[at]);
  return halves;
}

}  // namespace roughcut::local
