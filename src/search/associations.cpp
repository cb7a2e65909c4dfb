#include "roughcut/search/associations.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace roughcut {
namespace {

constexpr std::size_t work_per_set = 512;
constexpr std::size_t work_per_gathered_row = 512;

}  // namespace

std::vector<Candidate> frequent_items(const ItemIndex& index, Count min_count) {
  std::vector<Candidate> items;
  for (Item item = 0; item < index.items(); ++item) {
    if (index.weight(item) >= min_count) items.push_back({nullptr, index.weight(item), 0, item});
  }
  std::ranges::stable_sort(items, std::greater(), &Candidate::positives);
  return items;
}

AssociationSearch::AssociationSearch(const SearchSpace& space, std::span<const Candidate> frequent,
                                     RuleList& found, Charge charge)
    : space_(space),
      frequent_(frequent),
      found_(found),
      charge_(std::move(charge)),
      ranks_(space.index.items()),
      scratch_{std::vector<Count>(space.index.items()),
               std::vector<std::uint32_t>(space.index.items())},
      counted_(frequent.size()) {
  for (std::uint32_t rank = 0; rank < frequent.size(); ++rank) ranks_[frequent[rank].item] = rank;
}

AssociationSearch::Level& AssociationSearch::level(std::size_t depth) {
  if (depth == levels_.size()) levels_.push_back(std::make_unique<Level>());
  return *levels_[depth];
}

bool AssociationSearch::are_related(Item a, Item b) const {
  return space_.index.at_or_under(std::max(a, b), std::min(a, b));
}

void AssociationSearch::report(std::span<const Candidate> companions, Count covered) {
  const Count least = space_.query.min_confidence.at_least_of(covered);
  for (const Candidate& companion : companions) {
    if (companion.positives < least) continue;
    found_.push_back({items_, companion.item, companion.positives, covered});
  }
}

void AssociationSearch::explore(std::size_t subtree) {
  const ItemIndex& index = space_.index;
  items_.clear();
  if (subtree == 0) return report(frequent_, index.total_weight());
  const Candidate& first = frequent_[subtree - 1];
  const Count min_count = space_.min_count;
  if (space_.query.max_length == 0 || first.positives < min_count) return;

  items_ = {first.item};
  const std::vector<BitPosition> rows = index.matching(items_);
  index.visit_rows(rows, [&](std::size_t at, std::span<const Item> items) {
    const Count weight = Count{1} << index.shift(rows[at]);
    for (const Item item : items) {
      if (scratch_.counts[item] == 0) scratch_.touched.push_back(item);
      scratch_.counts[item] += weight;
    }
  });
  Level& top = level(0);
  top.companions.clear();
  for (const Item item : scratch_.touched) {
    const Count count = std::exchange(scratch_.counts[item], 0);
    if (count >= min_count && !are_related(item, first.item)) {
      top.companions.push_back({nullptr, count, 0, item});
    }
  }
  scratch_.touched.clear();
  std::ranges::sort(top.companions, {}, [&](const Candidate& each) { return ranks_[each.item]; });
  if (space_.query.max_length > 1 && top.companions.size() > 1 &&
      ranks_[top.companions[0].item] < ranks_[first.item]) {
    top.rows.gather(index, rows, {}, top.companions, scratch_.places);
  }
  visit(0, first.item, first.positives, work_per_gathered_row * rows.size());
}

// Reports the rules of the set at that level, and of the sets below it.
bool AssociationSearch::visit(std::size_t depth, Item added, Count covered, std::size_t work) {
  Level& own = *levels_[depth];
  report(own.companions, covered);
  if (!charge_(work)) return false;
  if (items_.size() == space_.query.max_length || own.companions.size() < 2 ||
      ranks_[own.companions[0].item] > ranks_[added]) {
    return true;
  }
  if (depth > 0) own.rows.shrink(own.companions, covered, 0);
  Level& below = level(depth + 1);
  for (const Candidate& next : own.companions) {
    if (ranks_[next.item] > ranks_[added]) break;
    const Count min_count = space_.min_count.load(std::memory_order_relaxed);
    // An item that leaves out no row is in no minimal rule.
    const bool is_idle = space_.query.goal == Goal::minimal && next.positives == covered;
    if (next.positives < min_count || is_idle) continue;
    below.rows.narrow(own.rows, next.bitmap);
    const std::size_t kept = count_candidates(own.companions, below.rows.positives(),
                                              below.rows.negatives(), min_count, counted_.data());
    below.companions.clear();
    for (const Candidate& each : std::span(counted_).first(kept)) {
      if (each.item == next.item) continue;
      if (!space_.index.has_parents() || !are_related(each.item, next.item)) {
        below.companions.push_back(each);
      }
    }
    const auto place = std::ranges::upper_bound(items_, next.item) - items_.begin();
    items_.insert(items_.begin() + place, next.item);
    const std::size_t words = line_words + below.rows.positives().words;
    if (!visit(depth + 1, next.item, next.positives,
               work_per_set + own.companions.size() * words)) {
      return false;
    }
    items_.erase(items_.begin() + place);
  }
  return true;
}

}  // namespace roughcut
