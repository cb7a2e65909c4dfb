#pragma once

#include <atomic>
#include <vector>

#include "roughcut/search/dense_rows.hpp"
#include "roughcut/search/query.hpp"
#include "roughcut/search/rule_list.hpp"
#include "roughcut/search/sparse_rows.hpp"
#include "roughcut/search/witnesses.hpp"

namespace roughcut {

/// What all the threads of one search share.
struct SearchSpace {
  const ItemIndex& index;
  const Query& query;
  /// Starts as the query's, and may be raised at any time.
  const std::atomic<Count>& min_count;
  /// Under Goal::minimal, any set with enough positives and at most this many negatives is a rule.
  /// A branch reports no rule that specializes one of those.
  Count harmless_negatives = 0;
};

/// A node of the search tree: a set of items for one conclusion, and the candidates for adding.
///
/// Child number i adds candidate i, and may go on to add only the candidates before i. So every
/// set is reached once, and after all the sets that are more general.
class Branch {
 public:
  /// Becomes the empty set. Rules of up to one item go to `found`.
  void start(const SearchSpace& space, Code conclusion, ItemScratch& scratch, RuleList& found);
  /// Becomes a child of `parent`. Rules with one item more than the child go to `found`.
  void descend(const SearchSpace& space, const Branch& parent, std::size_t child,
               ItemScratch& scratch, RuleList& found);

  /// The children that are worth a visit are numbered from `first_child` to before `end_child`.
  [[nodiscard]] std::size_t first_child() const { return first_child_; }
  [[nodiscard]] std::size_t end_child() const { return candidates_.size(); }
  /// What becoming this node took, roughly, in words read.
  [[nodiscard]] std::size_t work() const { return work_; }
  /// As DenseRows::storage.
  [[nodiscard]] std::shared_ptr<const void> storage() const { return dense_.storage(); }

 private:
  void report(const Candidate& candidate, RuleList& found);
  bool judge(const SearchSpace& space, const Candidate& candidate, RuleList& found);
  void sift(const SearchSpace& space, RuleList& found);
  void sort_candidates();
  void choose_children(const SearchSpace& space);

  Code conclusion_ = 0;
  Count positives_ = 0;
  Count negatives_ = 0;
  Witnesses set_;
  std::vector<Candidate> candidates_;
  std::size_t first_child_ = 0;
  /// The children before this one are counted on bitmaps, and the rest on lists.
  std::size_t end_dense_ = 0;
  DenseRows dense_;
  SparseRows sparse_;
  std::size_t work_ = 0;

  std::vector<Candidate> counted_;
  std::vector<Item> sorted_items_;
  std::vector<Word> inescapable_;
};

}  // namespace roughcut
