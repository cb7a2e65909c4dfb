#include "roughcut/privacy/local/auction/tuple_search.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "roughcut/privacy/local/auction/axes.hpp"
#include "roughcut/privacy/local/auction/shortlist.hpp"

namespace roughcut::local {
namespace {

constexpr float huge = 1e20F;

/// The tuples that fix the first columns at `nodes`.
struct Branch {
  std::vector<Node> nodes;
  std::vector<Covered> covered;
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
        size_to_dilute_(static_cast<float>(market.size_to_dilute())),
        least_profit_(-breadth.most_deficit),
        shortlist_(market, breadth),
        levels_(axes.size()) {
    for (const Axis& axis : axes) tallies_.resize(std::max(tallies_.size(), axis.steps.size()));
    touched_.resize(tallies_.size() + 1);
  }

  /// Searches all of a branch for `finds`, or else splits it on its next column into `parts`.
  void search(Branch& branch, Finds* finds, std::vector<Branch>* parts) {
    finds_ = finds;
    parts_ = parts;
    nodes_ = branch.nodes;
    descend(branch.covered);
    shortlist_.forget(branch.covered);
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
      work_ += std::ssize(covered);
      shortlist_.offer(covered, *finds_);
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
    const float for_a_diluent = size_to_dilute_ > k_ ? 2 * most_slack / size_to_dilute_ : 0;
    const float floor =
        -std::min(std::max(breadth_.filler_loss, for_a_diluent), most_slack / 2 - least_profit_);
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

  std::span<const Lot> lots_;
  Breadth breadth_;
  std::span<const Axis> axes_;
  std::atomic<std::int64_t>& work_left_;
  Job& job_;
  float k_;
  float size_to_dilute_;
  float least_profit_;
  Shortlist shortlist_;
  std::vector<Level> levels_;
  std::vector<NodeTally> tallies_;
  std::vector<Visit> visits_;
  std::vector<Node> touched_;
  std::size_t touched_count_ = 0;
  std::vector<Node> nodes_;
  Finds* finds_ = nullptr;
  std::vector<Branch>* parts_ = nullptr;
  std::int64_t work_ = 0;
  bool stopped_ = false;
};

/// Where the last branches begin that hold about a tenth of the lots, and their exact share.
std::pair<std::size_t, double> smallest_branches(std::span<const Branch> branches) {
  std::size_t all = 1;
  for (const Branch& branch : branches) all += branch.covered.size();
  std::size_t begin = branches.size();
  std::size_t held = 1;
  while (begin > 0 && 10 * held < all) held += branches[--begin].covered.size();
  return {begin, static_cast<double>(held) / static_cast<double>(all)};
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
      searcher(worker).search(branches[index], nullptr, &parts[index]);
    });
    branches.clear();
    for (std::vector<Branch>& some : parts) std::ranges::move(some, std::back_inserter(branches));
  }
  std::ranges::stable_sort(branches, std::greater{},
                           [](const Branch& branch) { return branch.covered.size(); });

  std::vector<Finds> finds(branches.size());
  const auto search = [&](std::size_t begin, std::size_t end) {
    job.parallel_for(end - begin, [&](std::size_t index, std::size_t worker) {
      searcher(worker).search(branches[begin + index], &finds[begin + index], nullptr);
    });
    return work_left >= 0;
  };
  // If even the smallest branches take twice their share of the work, the rest need no try.
  const auto [trial, share] = smallest_branches(branches);
  const auto held_back = static_cast<std::int64_t>(
      static_cast<double>(std::max<std::int64_t>(work_left, 0)) * std::max(1 - 2 * share, 0.0));
  work_left -= held_back;
  if (!search(trial, branches.size())) return std::nullopt;
  work_left += held_back;
  if (!search(0, trial)) return std::nullopt;
  return leading_tuples(finds, market.lots.size(), breadth.per_lot);
}

}  // namespace roughcut::local
