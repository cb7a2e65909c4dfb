#include "roughcut/privacy/local/descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "roughcut/privacy/local/split_rule.hpp"

namespace roughcut::local {
namespace {

using Cluster = ClusterTree::Cluster;

// Sizes, in smallest clusters.
/// This many tell of the population. Fewer take the word of those around them.
constexpr double population_size = 16;
/// A larger cluster that is above the bound may still have parts where the secret is rare.
constexpr double largest_in_view = 48;
/// Even where a secret is common, a pair stays blind.
constexpr double smallest_in_view = 2;
/// A secret is common from this share of its bound.
constexpr double common_share = 0.5;

/// What is known of the rows around a cluster.
struct Surroundings {
  std::vector<Mark> raised;  ///< More common here than in the table, and not by chance.
  std::vector<Mark> common;  ///< Raised, and near the bound.
  Secrets in_view = 0;
};

bool has(const std::vector<Mark>& marks, Mark mark) {
  return std::ranges::count(marks, mark) > 0;
}

class Descent {
 public:
  Descent(const ClusterTree& tree, const Stage& stage, const std::function<bool(Row)>& asks,
          const Source& source, std::size_t worker, Verdicts& verdicts)
      : tree_(tree),
        stage_(stage),
        asks_(asks),
        source_(source),
        requirements_(source.requirements()),
        worker_(worker),
        verdicts_(verdicts) {}

  void run() { visit(tree_.root(), counts_of(tree_.root()), {}); }

 private:
  [[nodiscard]] GroupCounts counts_of(const Cluster& cluster) const {
    return source_.counts_of(tree_.rows(cluster), worker_);
  }
  [[nodiscard]] double in_clusters(const GroupCounts& counts) const {
    return static_cast<double>(counts.size()) / static_cast<double>(stage_.size);
  }

  /// Calls `visit(mark, tally_of)` for each bounded mark, by rows and by people, where
  /// `tally_of(counts)` gives that tally of any counts.
  template <typename Visit>
  void for_each_tally(const GroupCounts& counts, const Visit& visit) const {
    for (const bool by_people : {false, true}) {
      if (by_people && !counts.people) return;
      for (const Counts::Marked marked : (by_people ? *counts.people : counts.rows).marked) {
        if (!requirements_.bounds[marked.mark].binds()) continue;
        visit(marked.mark, [&](const GroupCounts& of) {
          return requirements_.tally(by_people ? *of.people : of.rows, marked.mark);
        });
      }
    }
  }

  [[nodiscard]] static bool beyond_chance(Tally tally, Tally table) {
    // Were secrets spread at random, at most one table in five would have such a cluster among
    // those of this size. No table that is small enough to try every placement in has one.
    constexpr double least = 8;
    const double of_this_size = Fraction{table.covered, std::max<Count>(tally.covered, 1)}.value();
    return surprise(tally, table) > std::max(least, std::log(5 * of_this_size));
  }

  [[nodiscard]] Surroundings surroundings_of(const GroupCounts& counts,
                                             const Surroundings& outer) const {
    Surroundings own = outer;
    const bool judges = in_clusters(counts) >= population_size;
    if (judges) own = {.in_view = outer.in_view};
    for_each_tally(counts, [&](Mark mark, const auto& tally_of) {
      const Tally tally = tally_of(counts);
      const Tally table = tally_of(source_.whole_table());
      const bool still =
          judges && has(outer.raised, mark) && tally.confidence() > table.confidence();
      if (!still && !beyond_chance(tally, table)) return;
      own.raised.push_back(mark);
      if (tally.confidence().value() >=
          common_share * requirements_.bounds[mark].max_confidence.value()) {
        own.common.push_back(mark);
      }
    });
    return own;
  }

  [[nodiscard]] bool allows_split(const GroupCounts& counts,
                                  const std::array<GroupCounts, 2>& halves,
                                  const Surroundings& around) const {
    bool allowed = std::min(halves[0].size(), halves[1].size()) >= requirements_.k;
    const bool of_pairs =
        std::min(in_clusters(halves[0]), in_clusters(halves[1])) >= smallest_in_view ||
        in_clusters(counts) >= 2 * smallest_in_view;
    for_each_tally(counts, [&](Mark mark, const auto& tally_of) {
      if (!allowed || (secret_of(mark, requirements_) & around.in_view) != 0) return;
      if (requirements_.too_confident(mark, tally_of(counts))) return;
      if (of_pairs && has(around.common, mark)) return;
      const Tally table = tally_of(source_.whole_table());
      allowed = may_split({tally_of(halves[0]), tally_of(halves[1])},
                          requirements_.bounds[mark].max_confidence,
                          [&](Tally half) { return beyond_chance(half, table); });
    });
    return allowed;
  }

  void visit(const Cluster& cluster, const GroupCounts& counts, const Surroundings& outer) {
    const std::span<const RowShare> rows = tree_.rows(cluster);
    if (std::ranges::none_of(rows, asks_, &RowShare::row)) return free(cluster);
    Secrets held = 0;
    Secrets above = 0;
    for_each_tally(counts, [&](Mark mark, const auto& tally_of) {
      held |= secret_of(mark, requirements_);
      if (requirements_.too_confident(mark, tally_of(counts)))
        above |= secret_of(mark, requirements_);
    });
    Surroundings around = surroundings_of(counts, outer);
    if (!cluster.halves || in_clusters(counts) < largest_in_view) around.in_view |= above;
    if ((held & ~around.in_view) == 0) {
      count_in_view(rows, held);
      verdicts_.loose.insert(verdicts_.loose.end(), rows.begin(), rows.end());
      return;
    }
    if (cluster.halves) {
      const std::array halves{counts_of(tree_.half(cluster, 0)), counts_of(tree_.half(cluster, 1))};
      if (allows_split(counts, halves, around)) {
        for (std::size_t side = 0; side < 2; ++side)
          visit(tree_.half(cluster, side), halves[side], around);
        return;
      }
    }
    count_in_view(rows, above);
    (cluster.halves || above != 0 ? verdicts_.whole : verdicts_.smallest)
        .emplace_back(rows.begin(), rows.end());
  }

  void free(const Cluster& cluster) {
    if (cluster.halves) {
      for (std::size_t side = 0; side < 2; ++side) free(tree_.half(cluster, side));
      return;
    }
    const std::span<const RowShare> rows = tree_.rows(cluster);
    verdicts_.freed.emplace_back(rows.begin(), rows.end());
  }

  void count_in_view(std::span<const RowShare> rows, Secrets secrets) {
    for (const RowShare& share : rows) {
      if ((secrets_of(source_.rows().marks(share.row), requirements_) & secrets) != 0) {
        verdicts_.rows_in_view += share.weight;
      }
    }
  }

  const ClusterTree& tree_;
  const Stage& stage_;
  const std::function<bool(Row)>& asks_;
  const Source& source_;
  const Requirements& requirements_;
  std::size_t worker_;
  Verdicts& verdicts_;
};

}  // namespace

void descend(const ClusterTree& tree, const Stage& stage, const std::function<bool(Row)>& asks,
             const Source& source, std::size_t worker, Verdicts& verdicts) {
  Descent(tree, stage, asks, source, worker, verdicts).run();
}

}  // namespace roughcut::local
