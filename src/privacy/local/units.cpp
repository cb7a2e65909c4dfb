#include "roughcut/privacy/local/units.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/draws.hpp"

namespace roughcut::local {

class Units::Builder {
 public:
  Builder(Units& units, const View& view, std::size_t worker)
      : units_(units), source_(units.source()), view_(view), worker_(worker) {}

  void add_tied(std::span<const RowShare> rows) {
    UnitData unit{.rows_each = static_cast<double>(weight_of(rows)),
                  .kind = static_cast<std::uint32_t>(units_.kinds_.size()),
                  .person = source_.repeated_person(rows[0].row)};
    for (const RowShare& share : rows) {
      if (source_.repeated_person(share.row) != unit.person) unit.person = nobody;
    }
    GroupCounts& counts = units_.kinds_.emplace_back(source_.counts_of(rows, worker_));
    if (!view_.marks) {
      counts.rows.marked.clear();
      if (counts.people) counts.people->marked.clear();
    }
    add(unit, rows);
  }

  void add_classes(const RowSet& loose) {
    struct Keyed {
      std::uint64_t looks;
      std::uint64_t content;
      RowShare share;
    };
    std::vector<Keyed> keyed;
    keyed.reserve(loose.size());
    for (const RowShare& share : loose) {
      keyed.push_back({looks_of(share.row), source_.full_hash(share.row), share});
    }
    boost::sort::pdqsort(keyed.begin(), keyed.end(), [](const Keyed& a, const Keyed& b) {
      return std::tie(a.looks, a.content, a.share.weight, a.share.row) <
             std::tie(b.looks, b.content, b.share.weight, b.share.row);
    });
    RowSet rows;
    for (std::size_t at = 0; at < keyed.size(); ++at) {
      rows.push_back(keyed[at].share);
      if (at + 1 < keyed.size() && keyed[at + 1].looks == keyed[at].looks) continue;
      add_class(rows);
      rows.clear();
    }
  }

 private:
  static Count weight_of(std::span<const RowShare> rows) {
    Count weight = 0;
    for (const RowShare& share : rows) weight += share.weight;
    return weight;
  }

  /// A hash of what one copy of the row adds to the counts in view.
  [[nodiscard]] std::uint64_t kind_of(Row row) const {
    if (!view_.marks) return 0;
    const MarkedRows& rows = source_.rows();
    std::uint64_t hash = scramble(0, rows.outcomes[row]);
    if (source_.has_people()) {
      for (const Mark mark : (*rows.of_person)[rows.persons[row]]) hash = scramble(hash, mark);
    }
    return hash;
  }

  [[nodiscard]] std::uint64_t looks_of(Row row) const {
    const std::uint64_t hash =
        scramble(scramble(source_.blind_hash(row), kind_of(row)), source_.repeated_person(row));
    return view_.secret_columns ? source_.with_secret_columns(hash, row) : hash;
  }

  void add_class(std::span<const RowShare> rows) {
    const Row row = rows[0].row;
    const Count copies = weight_of(rows);
    const Code person = source_.repeated_person(row);
    if (copies > 1 && (person != nobody || !view_.splits_classes)) return add_tied(rows);
    const auto [kind, is_new] = kinds_.try_emplace(kind_of(row), units_.kinds_.size());
    if (is_new && view_.marks) {
      const RowShare one{.row = row};
      units_.kinds_.push_back(source_.counts_of({&one, 1}, worker_));
    } else if (is_new) {
      GroupCounts& counts = units_.kinds_.emplace_back(units_.no_counts());
      counts.rows.size = 1;
      if (counts.people) counts.people->size = 1;
    }
    add({.copies = copies, .kind = kind->second, .person = person}, rows);
  }

  void add(UnitData unit, std::span<const RowShare> rows) {
    unit.example = std::ranges::min(rows, {}, [&](const RowShare& share) {
                     return source_.blind_hash(share.row);
                   }).row;
    units_.units_.push_back(unit);
    units_.rows_.insert(units_.rows_.end(), rows.begin(), rows.end());
    units_.row_starts_.push_back(units_.rows_.size());
  }

  Units& units_;
  const Source& source_;
  View view_;
  std::size_t worker_;
  std::unordered_map<std::uint64_t, std::uint32_t> kinds_;
};

Units::Units(const Source& source, const View& view, std::span<const RowSet> tied, RowSet loose,
             std::size_t worker)
    : source_(&source), requirements_{.k = view.size} {
  if (view.marks) requirements_.bounds = source.requirements().bounds;
  for (const GroupingColumn& column : source.problem().columns) {
    if (column.holds_secrets && !view.secret_columns) continue;
    if (column.means == nullptr) {
      columns_.push_back(&column);
      continue;
    }
    for (const std::vector<float>& axis : column.means->axes())
      axes_.push_back({column.codes, axis});
  }
  Builder builder(*this, view, worker);
  for (const RowSet& rows : tied) builder.add_tied(rows);
  builder.add_classes(std::exchange(loose, {}));
  find_cells();
}

void Units::find_cells() {
  cells_.resize(size() * columns());
  points_.resize(size() * dimensions());
  // The copies of a class are alike, so its first row stands for each.
  const auto for_each_row = [&](Unit unit, const auto& visit) {
    if (copies(unit) > 1) return visit(rows(unit)[0].row, 1.0);
    for (const RowShare& share : rows(unit)) visit(share.row, static_cast<double>(share.weight));
  };
  // A few columns at a time, so that the codes being read stay in the cache.
  constexpr std::size_t band = 8;
  for (std::size_t first = 0; first < columns(); first += band) {
    for (Unit unit = 0; unit < size(); ++unit) {
      for (std::size_t at = first; at < std::min(first + band, columns()); ++at) {
        const GroupingColumn& column = *columns_[at];
        constexpr Unit ahead = 8;
        __builtin_prefetch(&column.codes[example(std::min(unit + ahead, size() - 1))]);
        Node node = column.codes[example(unit)];
        double mass = 0;
        for_each_row(unit, [&](Row row, double weight) {
          const Code code = column.codes[row];
          if (code != node) node = column.taxonomy->common_ancestor(node, code);
          mass += column.costs->scale(code) * weight;
        });
        cells_[unit * columns() + at] = {node, static_cast<float>(mass)};
      }
    }
  }
  for (std::size_t at = 0; at < dimensions(); ++at) {
    for (Unit unit = 0; unit < size(); ++unit) {
      double sum = 0;
      for_each_row(unit, [&](Row row, double weight) {
        sum += axes_[at].coordinates[axes_[at].codes[row]] * weight;
      });
      points_[unit * dimensions() + at] = static_cast<float>(sum / rows_each(unit));
    }
  }
}

Units Units::to_pair(const Groups& groups) const {
  Units joined;
  joined.source_ = source_;
  joined.requirements_.k = 2;
  joined.columns_ = columns_;
  joined.axes_ = axes_;
  GroupCounts& one = joined.kinds_.emplace_back(no_counts());
  one.rows.size = 1;
  if (one.people) one.people->size = 1;
  for (const Group& group : groups) {
    UnitData& data =
        joined.units_.emplace_back(UnitData{.rows_each = 0, .example = example(group[0].unit)});
    for (std::size_t column = 0; column < columns(); ++column)
      joined.cells_.push_back({common_node(group, column)});
    const auto cells = std::span(joined.cells_).last(columns());
    for (const auto [unit, copies] : group) {
      data.rows_each += rows_each(unit) * static_cast<double>(copies);
      for (std::size_t column = 0; column < columns(); ++column) {
        cells[column].mass += mass(unit, column) * static_cast<float>(copies);
      }
    }
    for (const double mean : centre(group)) joined.points_.push_back(static_cast<float>(mean));
  }
  return joined;
}

bool Units::has_secret(Unit unit) const {
  const GroupCounts& own = counts(unit);
  return std::ranges::any_of((own.people ? *own.people : own.rows).marked, [&](auto marked) {
    return requirements_.bounds[marked.mark].binds();
  });
}

std::size_t Units::typical_levels() const {
  constexpr Unit sample = 32;
  std::size_t levels = 0;
  for (std::size_t column = 0; column < columns(); ++column) {
    std::uint32_t deepest = 0;
    for (Unit unit = size() - std::min(size(), sample); unit < size(); ++unit) {
      deepest = std::max(deepest, taxonomy(column).depth(node(unit, column)));
    }
    levels += deepest;
  }
  return levels;
}

Group Units::members(Unit first) const {
  Group group;
  for (Unit unit = first; unit < size(); ++unit) group.push_back({unit, copies(unit)});
  return group;
}

GroupCounts Units::no_counts() const {
  GroupCounts none;
  if (source_->has_people()) none.people.emplace();
  return none;
}

GroupCounts Units::counts(std::span<const Member> group) const {
  GroupCounts total = no_counts();
  std::vector<std::pair<Code, Unit>> repeated;
  for (const auto [unit, copies] : group) {
    const bool may_repeat = person(unit) != nobody;
    add_load(total, {&counts(unit), copies, may_repeat ? 0 : copies});
    if (may_repeat) repeated.emplace_back(person(unit), unit);
  }
  std::ranges::sort(repeated);
  for (std::size_t at = 0; at < repeated.size(); ++at) {
    if (at > 0 && repeated[at].first == repeated[at - 1].first) continue;
    total.people->add(*counts(repeated[at].second).people);
  }
  return total;
}

Node Units::common_node(std::span<const Member> group, std::size_t column) const {
  const Taxonomy& tree = taxonomy(column);
  Node common = node(group[0].unit, column);
  for (std::size_t at = 1; at < group.size() && common != tree.root(); ++at) {
    const Node own = node(group[at].unit, column);
    if (own != common) common = tree.common_ancestor(common, own);
  }
  return common;
}

std::vector<double> Units::centre(std::span<const Member> group) const {
  std::vector<double> sums(dimensions());
  double rows = 0;
  for (const auto [unit, copies] : group) {
    const double weight = rows_each(unit) * static_cast<double>(copies);
    rows += weight;
    for (std::size_t at = 0; at < dimensions(); ++at) sums[at] += weight * point(unit)[at];
  }
  for (double& sum : sums) sum /= rows;
  return sums;
}

double Units::cost(std::span<const Member> group) const {
  if (group.size() == 1) return 0;
  double total = 0;
  for (std::size_t column = 0; column < columns(); ++column) total += cost(group, column);
  if (dimensions() == 0) return total;
  const std::vector<double> mean = centre(group);
  for (const auto [unit, copies] : group) {
    for (std::size_t at = 0; at < dimensions(); ++at) {
      const double offset = point(unit)[at] - mean[at];
      total += rows_each(unit) * static_cast<double>(copies) * offset * offset;
    }
  }
  return total;
}

double Units::cost(std::span<const Member> group, std::size_t column) const {
  const double common = height(column, common_node(group, column));
  double total = 0;
  for (const auto [unit, copies] : group) {
    total += mass(unit, column) * static_cast<double>(copies) *
             (common - height(column, node(unit, column)));
  }
  return total;
}

double Units::cost(const Groups& groups) const {
  double total = 0;
  for (const Group& group : groups) total += cost(group);
  return total;
}

std::vector<RowSet> Units::rows_of(const Groups& groups) const {
  std::vector<RowSet> sets(groups.size());
  std::vector<std::tuple<Unit, std::size_t, Count>> split;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (const Member member : groups[index]) {
      if (member.copies < copies(member.unit)) {
        split.emplace_back(member.unit, index, member.copies);
      } else {
        sets[index].insert(sets[index].end(), rows(member.unit).begin(), rows(member.unit).end());
      }
    }
  }
  std::ranges::sort(split);
  std::vector<Count> hands;
  for (std::size_t first = 0; first < split.size(); first += hands.size()) {
    const Unit unit = std::get<0>(split[first]);
    hands.clear();
    for (std::size_t at = first; at < split.size() && std::get<0>(split[at]) == unit; ++at) {
      hands.push_back(std::get<2>(split[at]));
    }
    const Random random(scramble(source_->seed().bits ^ source_->blind_hash(example(unit)), unit));
    const std::vector<RowSet> dealt = deal_at_random(rows(unit), hands, random);
    for (std::size_t hand = 0; hand < hands.size(); ++hand) {
      RowSet& set = sets[std::get<1>(split[first + hand])];
      set.insert(set.end(), dealt[hand].begin(), dealt[hand].end());
    }
  }
  return sets;
}

}  // namespace roughcut::local
