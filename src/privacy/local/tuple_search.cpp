#include "roughcut/privacy/local/tuple_search.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "roughcut/privacy/local/chooser.hpp"

namespace roughcut::local {
namespace {

/// A lot that a branch covers, and what is left of its price there.
struct Covered {
  std::uint32_t lot;
  float slack;
};

/// One column, laid out for the search.
struct Axis {
  struct Cell {
    Node node;
    float mass;
  };
  struct Step {
    Node parent;
    float rise;
  };

  const Taxonomy* taxonomy;
  std::vector<Cell> cells;  ///< For each lot.
  std::vector<Step> steps;  ///< For each node. The root's is endless.
  double agreement = 0;     ///< The chance that two lots have the same value.
};

std::vector<Axis> lay_out_axes(const Market& market) {
  const Units& units = market.units;
  std::vector<Axis> axes(units.columns());
  for (std::size_t column = 0; column < axes.size(); ++column) {
    Axis& axis = axes[column];
    axis.taxonomy = &units.taxonomy(column);
    for (Node node = 0; node < axis.taxonomy->size(); ++node) {
      const Node parent = axis.taxonomy->parent(node);
      const double rise = units.height(column, parent) - units.height(column, node);
      axis.steps.push_back({parent, static_cast<float>(rise)});
    }
    std::vector<std::uint32_t> counts(axis.steps.size());
    for (const Member member : market.block) {
      const Node node = units.node(member.unit, column);
      const double mass = units.mass(member.unit, column) / market.typical_cost;
      axis.cells.push_back({node, static_cast<float>(mass)});
      axis.agreement += counts[node]++;
    }
  }
  std::ranges::stable_sort(
      axes, {}, [](const Axis& a) { return 2 == 2 ? a.steps.size() * 1.0 : 2 * a.agreement; });
  return axes;
}

/// The best few scores of each lot.
class Leaders {
 public:
  Leaders(std::size_t lots, std::size_t count)
      : count_(count), scores_(lots * count_, Chooser::impossible) {}

  /// Whether the score is among them now.
  bool enter(std::uint32_t lot, float score) {
    float* scores = &scores_[lot * count_];
    if (score <= scores[0]) return false;
    std::size_t at = 0;
    for (; at + 1 < count_ && scores[at + 1] < score; ++at) scores[at] = scores[at + 1];
    scores[at] = score;
    return true;
  }
  [[nodiscard]] bool holds(std::uint32_t lot, float score) const {
    return score >= scores_[lot * count_];
  }
  void clear(std::uint32_t lot) {
    std::fill_n(&scores_[lot * count_], count_, Chooser::impossible);
  }

 private:
  std::size_t count_;
  std::vector<float> scores_;  ///< Least first.
};

/// The tuples that fix the first columns at `nodes`.
struct Branch {
  std::vector<Node> nodes;
  std::vector<Covered> covered;
  Tuples found;
  std::vector<float> scores;
};

class Searcher {
 public:
  Searcher(const Market& market, const Breadth& breadth, std::span<const Axis> axes,
           std::atomic<std::int64_t>& work_left, Job& job)
      : lots_(market.lots),
        breadth_(breadth),
        axes_(axes),
        work_left_(work_left),
        job_(job),
        k_(static_cast<float>(market.units.limits().k)),
        least_profit_(-breadth.most_deficit),
        chooser_(market.units.limits(), market.kinds),
        leaders_(lots_.size(), breadth.per_lot),
        levels_(axes.size()) {
    for (const Axis& axis : axes) tallies_.resize(std::max(tallies_.size(), axis.steps.size()));
  }

  /// Searches all of a branch, or with `parts` only splits it on its next column.
  void search(Branch& branch, std::vector<Branch>* parts) {
    branch_ = &branch;
    parts_ = parts;
    nodes_ = branch.nodes;
    descend(branch.covered);
    for (const Covered covered : branch.covered) leaders_.clear(covered.lot);
    branch.covered = {};
    report_work();
  }

 private:
  /// The lots under one node of the column that is being fixed.
  struct NodeTally {
    std::uint32_t lots = 0;
    std::uint32_t next = 0;  ///< One past where its next lot goes; 0 if the node is given up.
    float copies = 0;
    float paying_copies = 0;
    float profit = 0;
    float least_loss = std::numeric_limits<float>::max();
  };
  struct Part {
    Node node;
    std::uint32_t begin;
    std::uint32_t size;
  };
  struct Level {
    std::vector<Covered> covered;
    std::vector<Part> parts;
  };

  void report_work() {
    stopped_ = (work_left_ -= std::exchange(work_, 0)) < 0;
    job_.check_all_but_time();
    if (job_.out_of_time()) work_left_ = -1;
  }

  void descend(std::span<const Covered> covered) {
    if (work_ > 1 << 16) report_work();
    if (stopped_) return;
    if (nodes_.size() == axes_.size()) {
      record(covered);
      return;
    }
    Level& level = levels_[nodes_.size()];
    split(covered, axes_[nodes_.size()], level);
    for (const Part& part : level.parts) {
      const auto inside = std::span(level.covered).subspan(part.begin, part.size);
      nodes_.push_back(part.node);
      if (is_tight(inside)) {
        if (parts_) {
          parts_->push_back({nodes_, {inside.begin(), inside.end()}});
        } else {
          descend(inside);
        }
      }
      nodes_.pop_back();
    }
  }

  /// Calls `visit(node, slack)` from the lot's own node upwards, while the slack is above `floor`.
  template <typename Visit>
  static void climb(const Axis& axis, Covered covered, float floor, const Visit& visit) {
    auto [node, mass] = axis.cells[covered.lot];
    for (float slack = covered.slack; slack > floor;) {
      visit(node, slack);
      const Axis::Step step = axis.steps[node];
      if (step.parent == node) return;
      slack -= mass * step.rise;
      node = step.parent;
    }
  }

  void split(std::span<const Covered> covered, const Axis& axis, Level& level) {
    work_ += std::ssize(covered);
    // A lot that does not pay its way is of use only to fill up a group for lots that do.
    const float most_slack = std::ranges::max(covered, {}, &Covered::slack).slack;
    const float floor =
        -std::min<float>(breadth_.filler_loss, breadth_.filler_share * most_slack - least_profit_);
    touched_.clear();
    for (const Covered one : covered) {
      const auto copies = static_cast<float>(lots_[one.lot].copies);
      climb(axis, one, floor, [&](Node node, float slack) {
        NodeTally& tally = tallies_[node];
        if (tally.lots++ == 0) touched_.push_back(node);
        const float paying = slack > 0 ? copies : 0;
        tally.copies += copies;
        tally.paying_copies += paying;
        tally.profit += paying * slack;
        tally.least_loss = std::min(tally.least_loss, slack > 0 ? tally.least_loss : -slack);
      });
    }

    level.parts.clear();
    std::uint32_t size = 0;
    for (const Node node : touched_) {
      NodeTally& tally = tallies_[node];
      const float fillers = std::max(k_ - tally.paying_copies, 0.0F);
      if (tally.copies < k_ || tally.profit - fillers * tally.least_loss <= least_profit_) continue;
      level.parts.push_back({node, size, tally.lots});
      tally.next = size + 1;
      size += tally.lots;
    }
    if (size > 0) {
      if (level.covered.size() < size) level.covered.resize(size);
      for (const Covered one : covered) {
        climb(axis, one, floor, [&](Node node, float slack) {
          std::uint32_t& next = tallies_[node].next;
          if (next != 0) level.covered[next++ - 1] = {one.lot, slack};
        });
      }
    }
    for (const Node node : touched_) tallies_[node] = {};
  }

  /// No node could be lower and still cover the lots. If one could, another branch has them
  /// cheaper.
  [[nodiscard]] bool is_tight(std::span<const Covered> covered) const {
    for (std::size_t column = nodes_.size(); column-- > 0;) {
      const Axis& axis = axes_[column];
      Node common = axis.cells[covered[0].lot].node;
      for (std::size_t at = 1; common != nodes_[column]; ++at) {
        if (at == covered.size()) return false;
        for (Node node = axis.cells[covered[at].lot].node; node != common;) {
          Node& lower = node < common ? node : common;
          lower = axis.steps[lower].parent;
        }
      }
    }
    return true;
  }

  float choose(std::span<const Covered> covered) {
    work_ += std::ssize(covered);
    offers_.resize(covered.size());
    for (std::size_t at = 0; at < covered.size(); ++at) {
      const Lot& lot = lots_[covered[at].lot];
      offers_[at] = {covered[at].slack, lot.copies, lot.kind, covered[at].lot};
    }
    return chooser_.choose(offers_);
  }

  /// Keeps the lots that the tuple would take, marked as taken, and a few more.
  void record(std::span<const Covered> covered) {
    const float profit = choose(covered);
    if (profit <= least_profit_) return;
    const std::span<const std::uint32_t> taken = chooser_.taken();
    const float score = profit / std::accumulate(taken.begin(), taken.end(), 0.0F);
    bool leads = false;
    for (std::size_t at = 0; at < taken.size(); ++at) {
      if (taken[at] > 0) leads |= leaders_.enter(offers_[at].place, score);
    }
    if (!leads) return;

    const std::size_t spare = 4 + taken.size() / 2;
    std::array<std::size_t, 2> spares{spare, spare};
    for (std::size_t at = 0; at < offers_.size(); ++at) {
      const Offer& offer = offers_[at];
      const bool is_taken = at < taken.size() && taken[at] > 0;
      if (std::size_t& left = spares[offer.kind != 0]; !is_taken) {
        if (left == 0) continue;
        --left;
      }
      branch_->found.entries.push_back(
          {offer.place, lots_[offer.place].price - offer.profit, is_taken});
    }
    branch_->found.starts.push_back(branch_->found.entries.size());
    branch_->scores.push_back(score);
  }

  std::span<const Lot> lots_;
  Breadth breadth_;
  std::span<const Axis> axes_;
  std::atomic<std::int64_t>& work_left_;
  Job& job_;
  float k_;
  float least_profit_;
  Chooser chooser_;
  Leaders leaders_;
  std::vector<Level> levels_;
  std::vector<NodeTally> tallies_;
  std::vector<Node> touched_;
  std::vector<Offer> offers_;
  std::vector<Node> nodes_;
  Branch* branch_ = nullptr;
  std::vector<Branch>* parts_ = nullptr;
  std::int64_t work_ = 0;
  bool stopped_ = false;
};

Tuples leading_tuples(std::span<Branch> branches, Leaders leaders) {
  for (Branch& branch : branches) {
    for (std::size_t index = 0; index < branch.found.size(); ++index) {
      for (const Tuples::Entry& entry : branch.found[index]) {
        if (entry.taken != 0) leaders.enter(entry.lot, branch.scores[index]);
      }
    }
  }
  Tuples tuples;
  for (Branch& branch : branches) {
    for (std::size_t index = 0; index < branch.found.size(); ++index) {
      bool leads = false;
      for (Tuples::Entry& entry : branch.found[index]) {
        leads |=
            std::exchange(entry.taken, 0) != 0 && leaders.holds(entry.lot, branch.scores[index]);
      }
      if (leads) tuples.push_back(branch.found[index]);
    }
  }
  return tuples;
}

}  // namespace

std::optional<Tuples> find_tuples(const Market& market, const Breadth& breadth, double most_work,
                                  Job& job) {
  const std::vector<Axis> axes = lay_out_axes(market);
  std::atomic<std::int64_t> work_left = static_cast<std::int64_t>(most_work);
  std::vector<std::optional<Searcher>> searchers(job.threads());
  const auto searcher = [&](std::size_t worker) -> Searcher& {
    if (!searchers[worker]) searchers[worker].emplace(market, breadth, axes, work_left, job);
    return *searchers[worker];
  };

  std::vector<Branch> branches(1);
  for (std::uint32_t lot = 0; lot < market.lots.size(); ++lot) {
    branches[0].covered.push_back({lot, market.lots[lot].price});
  }
  for (std::size_t column = 0; column < std::min<std::size_t>(axes.size(), 2); ++column) {
    std::vector<std::vector<Branch>> parts(branches.size());
    job.parallel_for(branches.size(), [&](std::size_t index, std::size_t worker) {
      searcher(worker).search(branches[index], &parts[index]);
    });
    branches.clear();
    for (std::vector<Branch>& some : parts) std::ranges::move(some, std::back_inserter(branches));
  }
  std::ranges::stable_sort(branches, std::greater{},
                           [](const Branch& branch) { return branch.covered.size(); });
  job.parallel_for(branches.size(), [&](std::size_t index, std::size_t worker) {
    searcher(worker).search(branches[index], nullptr);
  });
  if (work_left < 0) return std::nullopt;
  return leading_tuples(branches, {market.lots.size(), breadth.per_lot});
}

}  // namespace roughcut::local
