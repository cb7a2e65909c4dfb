#include <algorithm>
#include <numeric>

#include "roughcut/privacy/release/draft.hpp"

namespace roughcut {
namespace {

// The baskets over the released items, whose codes are in the order of their texts.
Baskets relabelled(const Baskets& baskets, const std::vector<Label>& labels, SheetColumn& items) {
  std::vector<Code> shown;
  for (Code item = 0; item < labels.size(); ++item) {
    if (!labels[item].by_default) shown.push_back(item);
  }
  items = labelled_column(baskets.items, Kind::text, labels, shown);
  items.declared_text = false;
  std::vector<Code> code_of(labels.size());
  for (std::size_t at = 0; at < shown.size(); ++at) code_of[shown[at]] = items.codes[at];
  items.codes.clear();

  Baskets result;
  std::vector<Code>& codes = result.items.codes;
  for (std::size_t basket = 0; basket < baskets.size(); ++basket) {
    for (const Code item : baskets[basket]) {
      if (!labels[item].by_default) codes.push_back(code_of[item]);
    }
    const auto first = codes.begin() + static_cast<std::ptrdiff_t>(result.starts.back());
    std::sort(first, codes.end());
    codes.erase(std::unique(first, codes.end()), codes.end());
    result.starts.push_back(codes.size());
  }
  return result;
}

}  // namespace

Sheet arranged_baskets(const Baskets& baskets, const std::vector<Label>& labels, const Plan& plan,
                       const Sheet& source, bool keep_order) {
  SheetColumn items;
  const Baskets shown = relabelled(baskets, labels, items);
  std::vector<Row> order(shown.size());
  std::iota(order.begin(), order.end(), 0);
  if (!keep_order) {
    std::ranges::sort(order, std::ranges::lexicographical_compare,
                      [&](Row basket) { return shown[basket]; });
  }

  const bool weighted = !baskets.weights.empty();
  const auto nothing = static_cast<Code>(items.texts.size());
  items.texts.push_back("");
  std::vector<Code> numbers;
  std::vector<Count> weights;
  for (std::size_t at = 0; at < order.size();) {
    const std::span<const Code> basket = shown[order[at]];
    Count weight = baskets.weight(order[at++]);
    while (weighted && !keep_order && at < order.size() &&
           std::ranges::equal(basket, shown[order[at]])) {
      weight += baskets.weight(order[at++]);
    }
    items.codes.insert(items.codes.end(), basket.begin(), basket.end());
    if (basket.empty()) items.codes.push_back(nothing);
    numbers.resize(items.codes.size(), numbers.empty() ? 0 : numbers.back() + 1);
    if (weighted) weights.resize(items.codes.size(), weight);
  }

  Sheet sheet = make_basket_lines(std::move(items), std::move(numbers));
  sheet.source = "the release";
  sheet.dialect = source.dialect;
  sheet.basket_lines = source.basket_lines;
  for (std::size_t index = 0; !sheet.basket_lines && index < plan.baskets_by.size(); ++index) {
    sheet.columns[index].name = plan.baskets_by[index];
  }
  if (weighted) sheet.columns.push_back(weight_column(plan, source, weights));
  return sheet;
}

}  // namespace roughcut
