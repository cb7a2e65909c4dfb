#include "roughcut/privacy/local/regions.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "roughcut/job/random.hpp"

namespace roughcut::local {
namespace {

constexpr std::size_t sample_size = 96;
constexpr std::size_t borders_tried = 8;
constexpr std::size_t fewest_groups_in_a_region = 8;

/// Separates the units whose node comes before `rank`, in a depth-first walk of one taxonomy.
struct Border {
  double score = 0;
  std::size_t column = 0;
  Node rank = 0;
};

class BorderFinder {
 public:
  BorderFinder(const Units& units, const Job& job) : units_(units), counts_(job.threads()) {
    for (std::size_t column = 0; column < units.columns(); ++column) {
      ranks_.push_back(depth_first_ranks(units.taxonomy(column)));
    }
  }

  /// The best border of each column that has one, best first. Scores are blurred by `noise`.
  std::vector<Border> find(std::vector<Unit> sample, double noise, Random& random,
                           std::size_t worker) {
    std::vector<Border> borders;
    for (std::size_t column = 0; column < units_.columns(); ++column) {
      Border border = best_border(sample, column, counts_[worker]);
      border.score *= 1 - noise * random.share();
      if (border.score > 0) borders.push_back(border);
    }
    std::ranges::stable_sort(borders, std::greater{}, &Border::score);
    return borders;
  }

  [[nodiscard]] Node rank(Unit unit, std::size_t column) const {
    return ranks_[column][units_.node(unit, column)];
  }
  [[nodiscard]] bool before(Unit unit, const Border& border) const {
    return rank(unit, border.column) < border.rank;
  }

 private:
  static std::vector<Node> depth_first_ranks(const Taxonomy& taxonomy) {
    std::vector<Node> sizes(taxonomy.size(), 1);
    for (Node node = 0; node < taxonomy.root(); ++node) sizes[taxonomy.parent(node)] += sizes[node];
    std::vector<Node> ranks(taxonomy.size());
    for (Node node = taxonomy.size(); node-- > taxonomy.leaves();) {
      Node next = ranks[node] + 1;
      for (const Node child : taxonomy.children(node)) {
        ranks[child] = next;
        next += sizes[child];
      }
    }
    return ranks;
  }

  /// The score is how much more height a random pair keeps if both are from one side.
  Border best_border(std::span<const Unit> sample, std::size_t column,
                     std::vector<std::uint8_t>& counts) const {
    const Taxonomy& taxonomy = units_.taxonomy(column);
    if (counts.size() < taxonomy.size()) counts.resize(taxonomy.size());
    std::array<std::pair<Node, Node>, sample_size> sorted;
    double mass = 0;
    for (std::size_t at = 0; at < sample_size; ++at) {
      sorted[at] = {rank(sample[at], column), units_.node(sample[at], column)};
      mass += units_.mass(sample[at], column);
    }
    std::ranges::sort(sorted);

    // kept[n] is the height kept by all pairs among the first, or last, n.
    const auto sweep = [&](bool forward) {
      std::array<double, sample_size + 1> kept{};
      for (std::size_t taken = 0; taken < sample_size; ++taken) {
        kept[taken + 1] = kept[taken];
        Node node = sorted[forward ? taken : sample_size - 1 - taken].second;
        for (; node != taxonomy.root(); node = taxonomy.parent(node)) {
          const double step =
              units_.height(column, taxonomy.parent(node)) - units_.height(column, node);
          kept[taken + 1] += step * counts[node]++;
        }
      }
      for (auto [rank, node] : sorted) {
        for (; counts[node] != 0; node = taxonomy.parent(node)) counts[node] = 0;
      }
      return kept;
    };
    const auto first = sweep(true);
    const auto last = sweep(false);
    const auto mean = [](const auto& kept, std::size_t size) {
      return kept[size] / static_cast<double>(size - 1);
    };

    Border best{.column = column};
    constexpr std::size_t margin = sample_size / 12;
    for (std::size_t at = margin; at <= sample_size - margin; ++at) {
      if (sorted[at].first == sorted[at - 1].first) continue;
      const double score =
          mass * (mean(first, at) + mean(last, sample_size - at) - mean(first, sample_size));
      if (score > best.score) best = {score, column, sorted[at].first};
    }
    return best;
  }

  const Units& units_;
  std::vector<std::vector<Node>> ranks_;
  std::vector<std::vector<std::uint8_t>> counts_;
};

template <typename Set>
using Halves = std::optional<std::array<Set, 2>>;

/// Applies `halve(set, random, worker)` to every set that it yields, until it yields no more.
template <typename Set, typename Halve>
std::vector<Set> halve_repeatedly(Set whole, std::uint64_t seed, Job& job, const Halve& halve) {
  std::vector<Set> done;
  std::vector<Set> open;
  open.push_back(std::move(whole));
  while (!open.empty()) {
    seed = scramble(seed, 0);
    std::vector<Halves<Set>> halves(open.size());
    job.parallel_for(open.size(), [&](std::size_t index, std::size_t worker) {
      job.check_all_but_time();
      Random random(seed + index);
      if (!job.out_of_time()) halves[index] = halve(open[index], random, worker);
    });
    std::vector<Set> next;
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

/// Halves with the same share of each decision, for when no border leaves both sides safe.
std::array<Group, 2> even_halves(const Units& units, Group group) {
  std::ranges::stable_sort(group, {}, [&](Member member) {
    const Load load = units.load(member);
    return std::pair(load.marks_each.empty() ? 0 : load.marks_each[0].decision + 1, load.rows_each);
  });
  std::array<Group, 2> halves;
  std::size_t side = 0;
  for (const auto [unit, copies] : group) {
    halves[side].push_back({unit, copies - copies / 2});
    if (copies > 1) halves[1 - side].push_back({unit, copies / 2});
    side ^= copies % 2;
  }
  return halves;
}

}  // namespace

Groups split_into_blocks(const Units& units, Group group, std::size_t most, Job& job) {
  BorderFinder finder(units, job);
  const auto halve = [&](const Group& block, Random& random, std::size_t worker) -> Halves<Group> {
    if (block.size() <= most) return std::nullopt;
    const auto safe = [&](const Group& half) {
      return !half.empty() && half.size() < block.size() &&
             units.limits().met_by(units.tally(half));
    };
    std::vector<Unit> sample(sample_size);
    for (Unit& unit : sample) unit = block[random.below(block.size())].unit;
    std::vector<Border> borders = finder.find(sample, 0, random, worker);
    borders.resize(std::min(borders.size(), borders_tried));
    for (const Border& border : borders) {
      std::array<Group, 2> halves;
      for (const Member member : block)
        halves[finder.before(member.unit, border)].push_back(member);
      if (std::ranges::all_of(halves, safe)) return halves;
    }
    // Units stay whole if they can, since halving each one leaves as many in both halves.
    std::array<Group, 2> halves;
    for (std::size_t at = 0; at < block.size(); ++at) halves[at % 2].push_back(block[at]);
    if (!std::ranges::all_of(halves, safe)) halves = even_halves(units, block);
    if (std::ranges::all_of(halves, safe) && halves[0].size() * 10 < block.size() * 9)
      return halves;
    return std::nullopt;
  };
  return halve_repeatedly(std::move(group), 0, job, halve);
}

std::vector<Groups> deal_into_regions(const Units& units, Groups groups, std::size_t most,
                                      std::uint64_t seed, Job& job) {
  constexpr double noise = 0.9;
  BorderFinder finder(units, job);
  const auto halve = [&](Groups& region, Random& random, std::size_t worker) -> Halves<Groups> {
    std::size_t members = 0;
    for (const Group& group : region) members += group.size();
    if (members <= most || region.size() <= fewest_groups_in_a_region) return std::nullopt;

    // One member speaks for each group.
    std::vector<Unit> speakers;
    for (const Group& group : region) speakers.push_back(group[random.below(group.size())].unit);
    std::vector<Unit> sample(sample_size);
    for (Unit& unit : sample) unit = speakers[random.below(speakers.size())];
    const std::vector<Border> borders = finder.find(sample, noise, random, worker);

    std::array<Groups, 2> halves;
    for (std::size_t at = 0; at < region.size(); ++at) {
      const bool side = borders.empty() ? at % 2 == 0 : finder.before(speakers[at], borders[0]);
      halves[side].push_back(std::move(region[at]));
    }
    return halves;
  };
  return halve_repeatedly(std::move(groups), seed, job, halve);
}

}  // namespace roughcut::local
