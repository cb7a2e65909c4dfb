#include "roughcut/privacy/local/tuple_search.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "roughcut/privacy/local/axes.hpp"
#include "roughcut/privacy/local/chooser.hpp"
#include "roughcut/privacy/local/leaders.hpp"

namespace roughcut::local {
namespace {

constexpr float huge = 1e20F;

/// A lot that a branch covers, and what is left of its price there.
struct Covered {
  std::uint32_t lot;
  float slack;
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
    touched_.resize(tallies_.size() + 1);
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
    std::uint32_t next = 0;  ///< Where its next lot goes. Place 0 takes those that are given up.
    float copies = 0;
    float paying_copies = 0;
    float profit = 0;
    float least_loss = huge;
  };
  struct Visit {
    Covered covered;
    Node node;
    float mass;
  };
  struct Part {
    Node node;
    std::uint32_t begin;
    std::uint32_t size;
  };
  struct Level {
    std::vector<Covered> covered;
    std::vector<Part> parts;
    std::size_t part_count = 0;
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
    for (const Part& part : std::span(level.parts).first(level.part_count)) {
      const auto inside = std::span(level.covered).subspan(part.begin, part.size);
      nodes_.push_back(part.node);
      ++work_;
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

  /// Tallies each lot at its own node and those above it, as far as its slack lasts. The loops here
  /// and in `split` have no branches, which on sets this small would mostly be mispredicted.
  std::span<const Visit> climb(std::span<const Covered> covered, const Axis& axis) {
    // A lot that does not pay its way is of use only to fill up a group for lots that do.
    const float most_slack = std::ranges::max(covered, {}, &Covered::slack).slack;
    const float floor = -std::min(breadth_.filler_loss, most_slack / 2 - least_profit_);
    const std::size_t most_visits = covered.size() * axis.levels + 1;
    if (visits_.size() < most_visits) visits_.resize(most_visits);
    std::size_t visits = 0;
    for (const Covered one : covered) {
      const auto [node, mass] = axis.cells[one.lot];
      visits_[visits] = {one, node, mass};
      visits += one.slack > floor;
    }
    std::size_t touched = 0;
    for (std::size_t at = 0; at < visits; ++at) {
      const auto [one, node, mass] = visits_[at];
      const auto copies = static_cast<float>(lots_[one.lot].copies);
      const auto pays = static_cast<float>(one.slack > 0);
      NodeTally& tally = tallies_[node];
      touched_[touched] = node;
      touched += tally.lots++ == 0;
      tally.copies += copies;
      tally.paying_copies += pays * copies;
      tally.profit += pays * copies * one.slack;
      tally.least_loss = std::min(tally.least_loss, pays * huge - one.slack);

      const Axis::Step step = axis.steps[node];
      const float slack = one.slack - mass * step.rise;
      visits_[visits] = {{one.lot, slack}, step.parent, mass};
      visits +=
          static_cast<std::size_t>(slack > floor) & static_cast<std::size_t>(step.parent != node);
    }
    touched_count_ = touched;
    return std::span(visits_).first(visits);
  }

  /// Lists the lots under each node at which k of them might still make a profit.
  void split(std::span<const Covered> covered, const Axis& axis, Level& level) {
    work_ += std::ssize(covered);
    const std::span<const Visit> visits = climb(covered, axis);
    const auto touched = std::span(touched_).first(touched_count_);
    if (level.parts.size() <= touched.size()) level.parts.resize(touched.size() + 1);
    level.part_count = 0;
    std::uint32_t end = 1;
    for (const Node node : touched) {
      NodeTally& tally = tallies_[node];
      const float fillers = std::max(k_ - tally.paying_copies, 0.0F);
      const std::uint32_t kept =
          static_cast<std::uint32_t>(tally.copies >= k_) &
          static_cast<std::uint32_t>(tally.profit - fillers * tally.least_loss > least_profit_);
      level.parts[level.part_count] = {node, end, tally.lots};
      level.part_count += kept;
      tally.next = end * kept;
      end += tally.lots * kept;
    }
    if (level.part_count > 0) {
      if (level.covered.size() < end) level.covered.resize(end);
      for (const Visit& visit : visits) {
        std::uint32_t& next = tallies_[visit.node].next;
        level.covered[next] = visit.covered;
        next += next != 0;
      }
    }
    for (const Node node : touched) tallies_[node] = {};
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

    const std::size_t spare = 4 + taken.size() / 3;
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
  std::vector<Visit> visits_;
  std::vector<Node> touched_;
  std::size_t touched_count_ = 0;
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
