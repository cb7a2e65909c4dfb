#include "roughcut/distributed/privacy/safe_split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/exposure.hpp"
#include "roughcut/privacy/feasibility.hpp"
#include "roughcut/privacy/local/borders.hpp"

namespace roughcut::distributed {
namespace {

constexpr std::size_t bins = 32;
constexpr std::size_t most_counts_a_round = 2'000'000;
// Halving by hash thins out every neighbourhood, so any cut along a column is better.
constexpr double gap_of_a_hash = 1e-30;

// A tally has these, then the rows with each mark, and then the people with each.
enum Field : std::size_t { stored_rows, all_rows, all_people, first_mark };

std::vector<Count> sum_of(std::span<const Count> tallies, std::size_t width) {
  std::vector<Count> sum(width);
  for (std::size_t at = 0; at < tallies.size(); ++at) sum[at % width] += tallies[at];
  return sum;
}

// Of a border before each of an axis's bins. Empty bins are passed over.
std::vector<double> worths_of(std::span<const double> gaps, std::span<const Count> tallies,
                              std::size_t width) {
  std::vector<Bin> filled;
  std::vector<std::size_t> places;
  double gap = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    gap = std::max(gap, gaps[bin]);
    const Count rows = tallies[bin * width + stored_rows];
    if (rows == 0) continue;
    filled.push_back({static_cast<double>(rows), std::exchange(gap, 0)});
    places.push_back(bin);
  }
  const std::vector<double> of_filled = border_worths(filled);
  std::vector<double> worths(bins);
  for (std::size_t at = 0; at < places.size(); ++at) worths[places[at]] = of_filled[at];
  return worths;
}

}  // namespace

struct SafeSplit::Units {
  std::vector<Code> of_row;
  std::vector<std::vector<std::uint8_t>> bins;  // For each axis and unit.
  std::vector<std::uint32_t> shares;
};

SafeSplit::SafeSplit(const Subject& subject, std::span<const PricedColumn> columns)
    : subject_(subject) {
  for (const PricedColumn& column : columns) {
    axes_.push_back(axis_of(column));
    // A border there would let the secrets choose the shares.
    if (column.holds_secrets) std::ranges::fill(axes_.back().gaps, 0);
  }
  axes_.push_back({.gaps = std::vector<double>(bins, gap_of_a_hash)});
}

// With too many values, a bin starts at the widest gap within each equal stretch of the rows.
SafeSplit::Axis SafeSplit::axis_of(const PricedColumn& column) {
  const Taxonomy& taxonomy = *column.taxonomy;
  const std::vector<Code> leaves = taxonomy.values_under(taxonomy.root());
  const auto rows = static_cast<double>(std::reduce(column.cells.begin(), column.cells.end()));
  Axis axis{std::vector<std::uint8_t>(leaves.size()), std::vector<double>(bins)};
  std::vector<std::size_t> starts(bins);
  double below = 0;
  for (std::size_t at = 1; at < leaves.size(); ++at) {
    below += static_cast<double>(column.cells[leaves[at - 1]]);
    const std::size_t bin =
        leaves.size() <= bins ? at : 1 + static_cast<std::size_t>(below / rows * (bins - 1));
    const double gap = gap_between(leaves[at - 1], leaves[at], taxonomy, *column.costs);
    if (bin < bins && gap > axis.gaps[bin]) {
      axis.gaps[bin] = gap;
      starts[bin] = at;
    }
  }
  for (std::size_t bin = 1; bin < bins; ++bin) {
    for (std::size_t at = starts[bin]; at > 0 && at < leaves.size(); ++at) {
      axis.bin_of[leaves[at]] = static_cast<std::uint8_t>(bin);
    }
  }
  return axis;
}

// A person is in the lowest bin of any of their rows.
SafeSplit::Units SafeSplit::units_of(const SplitTree& tree, const Rows& part) const {
  Units units{.of_row = subject_.persons};
  if (!subject_.person) {
    units.of_row.resize(part.size());
    std::iota(units.of_row.begin(), units.of_row.end(), 0);
  }
  const std::size_t size = subject_.person ? subject_.marks_of_person.size() : part.size();
  units.bins.assign(axes_.size(), std::vector<std::uint8_t>(size, bins));
  std::vector<std::uint64_t> hashes(part.size());
  for (std::size_t axis = 0; axis < subject_.known.size(); ++axis) {
    const std::vector<Code>& codes = subject_.column(subject_.known[axis]).codes;
    for (Row row = 0; row < part.size(); ++row) {
      std::uint8_t& bin = units.bins[axis][units.of_row[row]];
      bin = std::min(bin, axes_[axis].bin_of[codes[row]]);
      hashes[row] = scramble(hashes[row], codes[row]);
    }
  }
  if (subject_.person) hashes = hashes_of(part, {&*subject_.person, 1});

  units.shares.resize(size);
  for (Row row = 0; row < part.size(); ++row) {
    const Code unit = units.of_row[row];
    for (std::uint32_t& node = units.shares[unit];;) {
      // Each share has a hash of its own, so that it can be halved again.
      units.bins.back()[unit] = scramble(hashes[row], node) % bins;
      const SplitTree::Fork& fork = tree.nodes[node];
      if (fork.lower == 0) break;
      node = fork.lower + (units.bins[fork.axis][unit] < fork.bin ? 0 : 1);
    }
  }
  return units;
}

std::size_t SafeSplit::tally_width() const {
  return first_mark + subject_.requirements.bounds.size() * (subject_.person ? 2 : 1);
}

std::vector<Count> SafeSplit::count(const SplitTree& tree, const Rows& part) const {
  const Units units = units_of(tree, part);
  const std::size_t width = tally_width();
  const std::size_t marks = subject_.requirements.bounds.size();
  std::vector<Count> counts(tree.asked.size() * axes_.size() * bins * width);
  std::vector<Count*> counts_of_share(tree.nodes.size());
  for (std::size_t at = 0; at < tree.asked.size(); ++at) {
    counts_of_share[tree.asked[at]] = &counts[at * axes_.size() * bins * width];
  }
  const auto add = [&](Code unit, std::size_t field, Count amount) {
    Count* const share = counts_of_share[units.shares[unit]];
    for (std::size_t axis = 0; share != nullptr && axis < axes_.size(); ++axis) {
      share[(axis * bins + units.bins[axis][unit]) * width + field] += amount;
    }
  };
  const MarkedRows rows = subject_.marked_rows();
  for (Row row = 0; row < part.size(); ++row) {
    add(units.of_row[row], stored_rows, 1);
    add(units.of_row[row], all_rows, part.weight(row));
    for (const Mark mark : rows.marks(row))
      add(units.of_row[row], first_mark + mark, part.weight(row));
  }
  for (Code person = 0; subject_.person && person < rows.of_person->size(); ++person) {
    add(person, all_people, 1);
    for (const Mark mark : (*rows.of_person)[person]) add(person, first_mark + marks + mark, 1);
  }
  return counts;
}

Dealt SafeSplit::deal(const SplitTree& tree, const Rows& part) const {
  Units units = units_of(tree, part);
  for (Code& key : units.of_row) key = units.shares[key];
  return dealt(part, units.of_row);
}

GroupCounts SafeSplit::counts_of(std::span<const Count> tally) const {
  const std::size_t marks = subject_.requirements.bounds.size();
  const auto read = [&](Field size, std::size_t first) {
    Counts counts{tally[size]};
    for (Mark mark = 0; mark < marks; ++mark) {
      if (tally[first + mark] > 0) counts.marked.push_back({mark, tally[first + mark]});
    }
    return counts;
  };
  GroupCounts counts{read(all_rows, first_mark)};
  if (subject_.person) counts.people = read(all_people, first_mark + marks);
  return counts;
}

std::optional<GroupCounts> SafeSplit::whole_table(const SplitTree& tree) const {
  return tree.tally.empty() ? std::nullopt : std::optional(counts_of(tree.tally));
}

// How far the rows are from their nearest bound, as a share of it; negative if they are not safe.
double SafeSplit::slack(std::span<const Count> tally) const {
  const Requirements& requirements = subject_.requirements;
  const GroupCounts counts = counts_of(tally);
  if (!counts.meet(requirements)) return -1;
  double nearest = 0;
  for (const auto [mark, count] : counts.rows.marked) {
    const MarkBound& bound = requirements.bounds[mark];
    if (!bound.binds()) continue;
    const Exposure exposure = exposure_of(counts, requirements, mark);
    nearest = std::max({nearest, nearness(exposure.rows, bound.max_confidence),
                        nearness(exposure.people.value_or(Tally{}), bound.max_confidence)});
  }
  constexpr double at_the_bound = 1e-3;
  return std::max(1 - nearest, at_the_bound);
}

SafeSplit::Halving SafeSplit::best_halving(std::span<const Count> tallies) const {
  const std::size_t width = tally_width();
  const std::vector<Count> whole = sum_of(tallies.first(bins * width), width);
  Halving best;
  for (std::uint32_t axis = 0; axis < axes_.size(); ++axis) {
    const std::vector<double> worths =
        worths_of(axes_[axis].gaps, tallies.subspan(axis * bins * width), width);
    std::vector<Count> lower(width);
    std::vector<Count> upper = whole;
    for (std::uint32_t bin = 1; bin < bins; ++bin) {
      for (std::size_t field = 0; field < width; ++field) {
        const Count moved = tallies[(axis * bins + bin - 1) * width + field];
        lower[field] += moved;
        upper[field] -= moved;
      }
      if (worths[bin] == 0) continue;
      const double least_slack = std::min(slack(lower), slack(upper));
      if (least_slack < 0) continue;
      const double worth = worths[bin] * least_slack;
      if (worth > best.worth) best = {worth, axis, bin, {lower[stored_rows], upper[stored_rows]}};
    }
  }
  return best;
}

SplitTree SafeSplit::grow(Count most_rows, const SplitRound& count_round) const {
  const std::size_t counts_a_share = axes_.size() * bins * tally_width();
  SplitTree tree;
  for (std::vector<std::uint32_t> large{0}; !large.empty();) {
    const std::size_t asked =
        std::clamp<std::size_t>(most_counts_a_round / counts_a_share, 1, large.size());
    tree.asked.assign(large.end() - static_cast<std::ptrdiff_t>(asked), large.end());
    large.resize(large.size() - asked);
    const std::vector<Count> counts = count_round(tree);
    for (std::size_t at = 0; at < asked; ++at) {
      const auto tallies = std::span(counts).subspan(at * counts_a_share, counts_a_share);
      if (tree.asked[at] == 0) {
        tree.tally = sum_of(tallies.first(bins * tally_width()), tally_width());
        refuse_infeasible(subject_, counts_of(tree.tally));
      }
      const Halving halving = best_halving(tallies);
      if (halving.worth == 0) continue;
      tree.nodes[tree.asked[at]] = {halving.axis, halving.bin,
                                    static_cast<std::uint32_t>(tree.nodes.size())};
      for (const Count rows : halving.rows) {
        if (rows > most_rows) large.push_back(static_cast<std::uint32_t>(tree.nodes.size()));
        tree.nodes.emplace_back();
      }
    }
  }
  tree.asked.clear();
  return tree;
}

}  // namespace roughcut::distributed
