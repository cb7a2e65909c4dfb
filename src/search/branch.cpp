#include "roughcut/search/branch.hpp"

#include <algorithm>

namespace roughcut {
namespace {

// Deeper down, the parent's order is nearly as good, and sorting would cost more than counting.
constexpr std::size_t deepest_sort = 1;
// Hunting for witnesses only to prune does not pay in a smaller subtree.
constexpr std::size_t fewest_candidates_to_check = 4;

constexpr std::size_t work_per_node = 512;
constexpr std::size_t work_per_packed_word = 4;
constexpr std::size_t work_per_listed_row = 256;

// Such rules are the minimal hitting sets of the negatives.
bool wants_certain_rules(const Query& query) {
  return (query.goal == Goal::minimal || query.goal == Goal::defaults) &&
         query.min_confidence.numerator == query.min_confidence.denominator;
}

// The kind of row that each item must exclude on its own, if the set is to be extended.
Witnesses::Kind needed_witness(const Query& query) {
  return query.goal == Goal::minimal || wants_certain_rules(query) ? Witnesses::Kind::negative
                                                                   : Witnesses::Kind::any_row;
}

Count count_listed(const ItemIndex& index, Item item, WordRange range) {
  const std::span<const BitPosition> positions = index.list(item);
  Count count = 0;
  for (auto position = std::ranges::lower_bound(positions, range.begin * word_bits);
       position != positions.end() && *position < range.end * word_bits; ++position) {
    count += Count{1} << index.shift(*position);
  }
  return count;
}

}  // namespace

void Branch::start(const SearchSpace& space, Code conclusion, ItemScratch& scratch,
                   RuleList& found) {
  const ItemIndex& index = space.index;
  const Query& query = space.query;
  const Count min_count = space.min_count;
  conclusion_ = conclusion;
  positives_ = index.decision_weight(conclusion);
  negatives_ = index.total_weight() - positives_;
  candidates_.clear();
  first_child_ = 0;
  work_ = work_per_node;
  if (positives_ < min_count || query.only_conclusion.value_or(conclusion) != conclusion) return;
  work_ += index.items();

  const bool is_rule = query.goal == Goal::rare
                           ? positives_ < query.rare_below
                           : query.confident(positives_, positives_ + negatives_);
  if (is_rule) found.push_back({{}, conclusion, positives_, positives_ + negatives_});
  const bool ends_here = query.goal == Goal::defaults ? negatives_ == 0 : is_rule;
  if ((query.goal != Goal::all && ends_here) || query.max_length == 0) return;

  set_.start(index, conclusion, query.goal != Goal::defaults);
  dense_.start(index, conclusion);
  sparse_.start(conclusion);
  for (Item item = 0; item < index.items(); ++item) {
    if (index.weight(item) < min_count) continue;
    const Word* const bitmap = index.bitmap(item);
    work_ += bitmap != nullptr ? index.words_of(conclusion).size() : work_per_node / 4;
    const Count positives = bitmap != nullptr
                                ? count_within(dense_.positives(), bitmap)
                                : count_listed(index, item, index.words_of(conclusion));
    if (positives >= min_count) {
      candidates_.push_back({bitmap, positives, index.weight(item) - positives, item});
    }
  }
  sift(space, found);
  sort_candidates();
  end_dense_ = std::ranges::find(candidates_, nullptr, &Candidate::bitmap) - candidates_.begin();
  if (end_dense_ < candidates_.size()) sparse_.distribute(index, candidates_, scratch);
  choose_children(space);
}

void Branch::descend(const SearchSpace& space, const Branch& parent, std::size_t child,
                     ItemScratch& scratch, RuleList& found) {
  const Count min_count = space.min_count.load(std::memory_order_relaxed);
  const Candidate& added = parent.candidates_[child];
  conclusion_ = parent.conclusion_;
  positives_ = added.positives;
  negatives_ = added.negatives;
  candidates_.clear();
  first_child_ = 0;
  work_ = work_per_node;
  if (positives_ < min_count) return;

  const bool dense = child < parent.end_dense_;
  if (dense) {
    dense_.narrow(parent.dense_, added.bitmap);
    if (counted_.size() < child) counted_.resize(child);
    const std::size_t kept =
        count_candidates(std::span(parent.candidates_).first(child), dense_.positives(),
                         dense_.negatives(), min_count, counted_.data());
    work_ += child * (line_words + dense_.positives().words) +
             (1 + kept) * (work_per_node / 4 + dense_.negatives().words);
    candidates_.assign(counted_.data(), counted_.data() + kept);
  } else {
    sparse_.narrow(space.index, parent.sparse_, child, added.item);
    sparse_.count(space.index, parent.sparse_, child, min_count, scratch, candidates_);
    work_ += work_per_listed_row * (sparse_.positives().size() + sparse_.negatives().size());
  }
  if (candidates_.empty()) return;

  set_.extend(parent.set_, added.item);
  if (space.query.goal != Goal::all && candidates_.size() >= fewest_candidates_to_check &&
      !set_.all_needed(needed_witness(space.query))) {
    candidates_.clear();
    return;
  }
  sift(space, found);
  if (candidates_.empty()) return;

  if (!dense || set_.items().size() <= deepest_sort) sort_candidates();
  end_dense_ = candidates_.size();
  if (dense) {
    work_ += work_per_packed_word * dense_.shrink(candidates_, positives_, negatives_);
  } else if (sparse_.suits_bitmaps(candidates_)) {
    dense_.gather(space.index, sparse_.positives(), sparse_.negatives(), candidates_,
                  scratch.places);
  } else {
    end_dense_ = 0;
    sparse_.distribute(space.index, candidates_, scratch);
  }
  choose_children(space);
}

void Branch::report(const Candidate& candidate, RuleList& found) {
  if (sorted_items_.empty()) {
    sorted_items_.assign(set_.items().begin(), set_.items().end());
    std::ranges::sort(sorted_items_);
  }
  found.push_back_with(
      {sorted_items_, conclusion_, candidate.positives, candidate.positives + candidate.negatives},
      candidate.item);
}

// Reports the set with this candidate if it is a rule, and tells whether a larger set can be one.
bool Branch::judge(const SearchSpace& space, const Candidate& candidate, RuleList& found) {
  const Query& query = space.query;
  const bool excludes_negative = candidate.negatives < negatives_;
  const bool excludes_row = excludes_negative || candidate.positives < positives_;
  const bool is_rule =
      query.goal == Goal::rare
          ? candidate.positives < query.rare_below
          : query.confident(candidate.positives, candidate.positives + candidate.negatives);

  if (query.goal == Goal::all) {
    if (!excludes_row && !set_.items().empty() &&
        space.index.at_or_under(set_.items().back(), candidate.item)) {
      return false;
    }
    if (is_rule) report(candidate, found);
    return true;
  }

  const bool is_last = query.goal == Goal::defaults ? candidate.negatives == 0 : is_rule;
  const auto witness =
      query.goal == Goal::defaults && is_last ? Witnesses::Kind::negative : needed_witness(query);
  if (!(witness == Witnesses::Kind::negative ? excludes_negative : excludes_row)) return false;
  if (!is_rule) return !is_last;
  const Count spare = std::max<Count>(space.harmless_negatives - candidate.negatives, 0);
  if (!set_.all_needed_with(candidate.item, witness, spare)) return false;
  report(candidate, found);
  return !is_last;
}

void Branch::sift(const SearchSpace& space, RuleList& found) {
  sorted_items_.clear();
  std::size_t kept = 0;
  for (const Candidate& candidate : candidates_) {
    if (judge(space, candidate, found)) candidates_[kept++] = candidate;
  }
  const bool can_grow = kept >= 2 && set_.items().size() + 2 <= space.query.max_length;
  candidates_.resize(can_grow ? kept : 0);
}

// The rarest items get the longest lists of candidates, and ancestors come before descendants.
void Branch::sort_candidates() {
  std::ranges::sort(candidates_, [](const Candidate& a, const Candidate& b) {
    return a.positives != b.positives ? a.positives > b.positives : a.item < b.item;
  });
}

void Branch::choose_children(const SearchSpace& space) {
  const Query& query = space.query;
  first_child_ = std::min<std::size_t>(1, candidates_.size());
  if (candidates_.empty() || end_dense_ < candidates_.size() || negatives_ == 0) return;
  const Mask negatives = dense_.negatives();

  // A certain rule excludes every negative, so its last candidate can be taken to be one that
  // excludes the hardest of them (MMCS: Murakami and Uno, 2014).
  if (wants_certain_rules(query)) {
    const std::size_t row = least_excluded_row(negatives, candidates_);
    std::size_t keepers = 0;
    counted_.clear();
    for (const Candidate& candidate : candidates_) {
      if ((candidate.bitmap[row / word_bits] >> (row % word_bits) & 1) != 0) {
        candidates_[keepers++] = candidate;
      } else {
        counted_.push_back(candidate);
      }
    }
    std::ranges::copy(counted_, candidates_.data() + keepers);
    first_child_ = std::max(first_child_, keepers);
    return;
  }

  // The negatives that match all of a child's candidates bound the confidence below it.
  if (query.min_confidence.numerator == 0) return;
  inescapable_.resize(whole_lines(negatives.words));
  Mask left = negatives;
  for (std::size_t child = 0; child < candidates_.size(); ++child) {
    const Candidate& candidate = candidates_[child];
    if (child > 0) {
      const Count floor = count_within(left, candidate.bitmap);
      if (query.confident(candidate.positives, candidate.positives + floor)) break;
      first_child_ = child + 1;
    }
    intersect(left, candidate.bitmap, inescapable_.data());
    left.bits = inescapable_.data();
  }
}

}  // namespace roughcut
