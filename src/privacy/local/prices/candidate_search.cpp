#include "roughcut/privacy/local/prices/candidate_search.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "roughcut/privacy/local/prices/shortlist.hpp"

namespace roughcut::local {
namespace {

constexpr float huge = 1e20F;

/// The loops over demands have no branches, which on sets this small would be mispredicted.
class Walk {
 public:
  Walk(const PricingProblem& problem, std::span<const SearchColumn> columns, const Breadth& breadth,
       double most_work, const Deadline& deadline, Job& job)
      : demands_(problem.demands),
        columns_(columns),
        breadth_(breadth),
        most_work_(most_work * static_cast<double>(demands_.size())),
        deadline_(deadline),
        job_(job),
        k_(problem.rule.k),
        size_to_dilute_(static_cast<float>(problem.rule.size_for(1))),
        has_marks_(problem.share_diluting > 0),
        shortlist_(problem, breadth),
        depths_(columns.size()) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      depths_[index].levels.resize(columns[index].levels);
      by_node_.resize(std::max(by_node_.size(), columns[index].heights.size()));
    }
    for (const Demand& demand : demands_) {
      reserves_.push_back({breadth.held_back * std::max(demand.price, 0.0F), demand.copies});
    }
  }

  std::optional<FoundCandidates> run() {
    std::vector<Covered> all(demands_.size());
    for (std::uint32_t at = 0; at < all.size(); ++at)
      all[at] = {at, reserves_[at].held_back - demands_[at].price};
    descend(all, std::ranges::max(demands_, {}, &Demand::price).price, 0, 0, 1);
    if (stopped_) return std::nullopt;
    return FoundCandidates{shortlist_.finish(),
                           static_cast<double>(work_) / static_cast<double>(demands_.size())};
  }

 private:
  struct Reserve {
    float held_back;
    std::uint32_t copies;
  };
  /// A demand on its way down a column.
  struct Visit {
    std::uint32_t demand;
    float reduced;  ///< At a height of 0.
    float mass;
    std::uint32_t copies;
  };
  /// The visits under one node.
  struct Stretch {
    Node node;
    std::uint32_t begin;
    std::uint32_t size;
  };
  struct Level {
    std::vector<Visit> visits;
    std::vector<Stretch> stretches;
  };
  struct Branch {
    std::uint32_t begin;
    std::uint32_t size;
    std::uint32_t level;
    float most_paid;
  };
  /// The state of one column.
  struct Depth {
    std::vector<Level> levels;
    std::vector<Covered> covered;
    std::uint32_t covered_count = 0;
    std::vector<Branch> branches;
    std::size_t level = 0;  ///< Of the node that is fixed.
  };
  struct alignas(16) Child {
    Count copies = 0;
    std::uint32_t visits = 0;
    std::uint32_t next = 0;  ///< Where its next visit goes. Place 0 takes those that are given up.
  };

  template <typename Item>
  static Item* room_for(std::vector<Item>& items, std::size_t count) {
    if (items.size() < count) items.resize(count);
    return items.data();
  }

  /// Fixes the column `index` in each way that may pay. This is the search's stretch from `done`
  /// to `done + share`.
  void descend(std::span<const Covered> covered, float most_paid, std::size_t index, double done,
               double share) {
    if (work_ > next_check_) {
      next_check_ = work_ + (1 << 14);
      job_.check_all_but_time();
      // It gives up early once it has taken three times its share of the work.
      stopped_ |= static_cast<double>(work_) > most_work_ * std::min(0.05 + 3 * done, 1.0) ||
                  deadline_.passed();
    }
    if (stopped_) return;
    work_ += std::ssize(covered) + 1;
    if (index == columns_.size()) return shortlist_.offer(covered);
    Depth& depth = depths_[index];
    split(covered, most_paid, columns_[index], depth);
    const double share_each = share / std::max(depth.covered_count, 1U);
    for (const Branch& branch : depth.branches) {
      const auto inside = std::span(depth.covered).subspan(branch.begin, branch.size);
      depth.level = branch.level;
      if (is_tight(inside, index)) {
        descend(inside, branch.most_paid, index + 1, done + share_each * branch.begin,
                share_each * branch.size);
      }
    }
  }

  /// Lists the demands under each node at which k of them might still make a cheap group.
  void split(std::span<const Covered> covered, float most_paid, const SearchColumn& column,
             Depth& depth) {
    // A demand that does not pay is of use only to fill up a group for those that do.
    const float to_dilute =
        size_to_dilute_ > static_cast<float>(k_) ? 2 * most_paid / size_to_dilute_ : 0;
    ceiling_ = std::min(std::max(breadth_.most_for_a_copy, to_dilute),
                        most_paid / 2 + breadth_.most_reduced);
    Visit* const visits = room_for(depth.levels[0].visits, covered.size());
    std::size_t count = 0;
    for (const auto [demand, reduced] : covered) {
      const auto [mass, own_cost] = column.cells[demand];
      const auto [held_back, copies] = reserves_[demand];
      visits[count] = {demand, reduced - own_cost - held_back * column.share, mass, copies};
      count += reduced < ceiling_;
    }
    depth.branches.clear();
    depth.covered_count = 0;
    if (count > 0) visit_node({visits, count}, SearchColumn::root, 0, column, depth);
  }

  /// Goes down to the lowest node above all the visits, tries it, and goes on to each of its
  /// children that has k copies.
  void visit_node(std::span<const Visit> visits, Node node, std::size_t level,
                  const SearchColumn& column, Depth& depth) {
    Node* const children = room_for(children_, visits.size() + 1);
    std::size_t child_count = 0;
    for (;; ++level) {
      child_count = 0;
      for (const Visit& visit : visits) {
        const Node child = column.below(visit.demand, level);
        Child& under = by_node_[child];
        children[child_count] = child;
        child_count += under.visits++ == 0;
        under.copies += visit.copies;
      }
      if (child_count > 1 || children[0] == SearchColumn::none) break;
      node = children[0];
      by_node_[node] = {};
    }
    try_node(visits, column.heights[node], level, depth);

    by_node_[SearchColumn::none].copies = 0;
    Stretch* const stretches = room_for(depth.levels[level].stretches, child_count + 1);
    std::size_t stretch_count = 0;
    std::uint32_t end = 1;
    for (const Node child : std::span(children, child_count)) {
      Child& under = by_node_[child];
      const std::uint32_t kept = under.copies >= k_;
      stretches[stretch_count] = {child, end, under.visits};
      stretch_count += kept;
      const std::uint32_t next = end * kept;
      end += under.visits * kept;
      under = {.next = next};
    }
    if (stretch_count == 0) return;
    Visit* const sorted = room_for(depth.levels[level + 1].visits, end);
    for (const Visit& visit : visits) {
      std::uint32_t& next = by_node_[column.below(visit.demand, level)].next;
      sorted[next] = visit;
      next += next != 0;
    }
    for (const Stretch& stretch : std::span(stretches, stretch_count)) {
      visit_node({sorted + stretch.begin, stretch.size}, stretch.node, level + 1, column, depth);
    }
  }

  /// Adds a branch for the node if its best k copies may pay. One *pays* if its reduced cost is
  /// negative.
  void try_node(std::span<const Visit> visits, float height, std::size_t level, Depth& depth) {
    Covered* const covered =
        room_for(depth.covered, depth.covered_count + visits.size()) + depth.covered_count;
    const float ceiling = ceiling_;
    std::uint32_t count = 0;
    Count copies = 0;
    Count paying = 0;
    float paid = 0;
    float least = huge;
    // As bits, which order floats of 0 or more, and put the negative ones after them all.
    auto least_of_others = std::bit_cast<std::uint32_t>(huge);
    for (const Visit& visit : visits) {
      const float reduced = visit.reduced + visit.mass * height;
      const auto bits = std::bit_cast<std::uint32_t>(reduced);
      const std::uint32_t kept = reduced < ceiling;
      covered[count] = {visit.demand, reduced};
      count += kept;
      copies += visit.copies & -kept;
      const std::uint32_t pay = visit.copies & -(bits >> 31);
      paying += pay;
      paid += static_cast<float>(static_cast<std::int32_t>(pay)) * reduced;
      least = std::min(least, reduced);
      least_of_others = std::min(least_of_others, bits);
    }
    const auto lacking = static_cast<float>(std::max<Count>(k_ - paying, 0));
    if (copies < k_ ||
        paid + lacking * std::bit_cast<float>(least_of_others) >= breadth_.most_reduced) {
      return;
    }
    if (has_marks_ && !shortlist_.may_dilute({covered, count})) return;
    depth.branches.push_back(
        {depth.covered_count, count, static_cast<std::uint32_t>(level), -least});
    depth.covered_count += count;
  }

  /// No node could be lower and still cover the demands. If one could, another branch has them
  /// cheaper.
  [[nodiscard]] bool is_tight(std::span<const Covered> covered, std::size_t last) const {
    for (std::size_t index = last + 1; index-- > 0;) {
      const SearchColumn& column = columns_[index];
      const std::size_t level = depths_[index].level;
      const Node child = column.below(covered[0].demand, level);
      if (child != SearchColumn::none && std::ranges::all_of(covered.subspan(1), [&](Covered one) {
            return column.below(one.demand, level) == child;
          })) {
        return false;
      }
    }
    return true;
  }

  std::span<const Demand> demands_;
  std::span<const SearchColumn> columns_;
  Breadth breadth_;
  double most_work_;
  const Deadline& deadline_;
  Job& job_;
  Count k_;
  float size_to_dilute_;
  bool has_marks_;
  Shortlist shortlist_;
  std::vector<Reserve> reserves_;  ///< For each demand.
  std::vector<Depth> depths_;
  std::vector<Child> by_node_;
  std::vector<Node> children_;
  float ceiling_ = 0;
  std::int64_t work_ = 0;
  std::int64_t next_check_ = 0;
  bool stopped_ = false;
};

}  // namespace

std::optional<FoundCandidates> CandidateSearch::run(const Breadth& breadth, double most_work,
                                                    const Deadline& deadline, Job& job) const {
  return Walk(problem_, columns_, breadth, most_work, deadline, job).run();
}

}  // namespace roughcut::local
