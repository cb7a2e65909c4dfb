#include "roughcut/privacy/local/units.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "roughcut/job/random.hpp"
#include "roughcut/table/classes.hpp"

namespace roughcut::local {
namespace {

std::vector<std::uint64_t> row_hashes(std::span<const std::span<const Code>> columns,
                                      std::size_t rows) {
  std::vector<std::uint64_t> hashes(rows);
  for (const std::span<const Code> codes : columns) {
    for (Row row = 0; row < rows; ++row) hashes[row] = scramble(hashes[row], codes[row]);
  }
  return hashes;
}

/// Adds up the marks of each decision, from `first` on.
void combine_marks(std::vector<Mark>& marks, std::size_t first) {
  const auto added = std::span(marks).subspan(first);
  if (!std::ranges::is_sorted(added, {}, &Mark::decision)) {
    std::ranges::sort(added, {}, &Mark::decision);
  }
  std::size_t end = first;
  for (const Mark mark : added) {
    if (end == first || marks[end - 1].decision != mark.decision) marks[end++] = {mark.decision};
    marks[end - 1].rows += mark.rows;
    marks[end - 1].people += mark.people;
  }
  marks.resize(end);
}

}  // namespace

Units::Units(const GroupingProblem& problem, Job& job)
    : problem_(problem), limits_{problem.k, problem.bound} {
  gather_rows();
  job.check_all_but_time();
  count_marks();
  find_cells(job);
}

void Units::gather_rows() {
  std::vector<std::span<const Code>> content{problem_.decisions};
  for (const GroupingColumn& column : problem_.columns) content.push_back(column.codes);
  const bool by_person = !problem_.persons.empty();
  const auto keys =
      by_person ? std::span(&problem_.persons, 1) : std::span<const std::span<const Code>>(content);
  const Classes classes = classes_of(keys, problem_.rows);

  const std::vector<std::uint64_t> hashes = row_hashes(content, problem_.rows);
  std::vector<std::pair<std::uint64_t, Code>> order(classes.size());
  std::vector<std::size_t> places(classes.size());
  for (Row row = 0; row < problem_.rows; ++row) {
    const Code index = classes.of_row[row];
    order[index] = {order[index].first + hashes[row] * weight(row), index};
    ++places[index];
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::ranges::lexicographical_compare(
        keys, keys, {}, [&](auto codes) { return codes[classes.first_rows[a.second]]; },
        [&](auto codes) { return codes[classes.first_rows[b.second]]; });
  });
  for (const auto& [hash, index] : order) {
    row_starts_.push_back(row_starts_.back() + std::exchange(places[index], row_starts_.back()));
  }
  rows_.resize(problem_.rows);
  for (Row row = 0; row < problem_.rows; ++row) rows_[places[classes.of_row[row]]++] = row;

  const std::vector<std::uint64_t> ties = row_hashes(problem_.tie_breakers, problem_.rows);
  for (std::size_t unit = 0; unit < classes.size(); ++unit) {
    const auto own =
        std::span(rows_).subspan(row_starts_[unit], row_starts_[unit + 1] - row_starts_[unit]);
    std::ranges::sort(
        own, {}, [&](Row row) { return std::tuple(hashes[row], ties[row], weight(row), row); });
    Count total = 0;
    for (const Row row : own) total += weight(row);
    copies_.push_back(by_person ? 1 : total);
    rows_each_.push_back(by_person ? total : 1);
  }
}

void Units::count_marks() {
  const bool bounded = limits_.bound < Fraction{1, 1};
  for (Unit unit = 0; unit < size(); ++unit) {
    for (const Row row : rows(unit)) {
      const Code decision = problem_.decisions[row];
      if (bounded && decision < problem_.bounded_decisions)
        marks_.push_back({decision, weight(row)});
    }
    combine_marks(marks_, mark_starts_.back());
    for (Mark& mark : std::span(marks_).subspan(mark_starts_.back())) {
      mark = {mark.decision, mark.rows / copies_[unit], 1};
    }
    mark_starts_.push_back(marks_.size());
  }
}

void Units::find_cells(Job& job) {
  job.require_memory(size() * columns() * sizeof(Cell));
  cells_.resize(size() * columns());
  // A few columns at a time, so that the codes being read stay in the cache.
  constexpr std::size_t band = 8;
  job.parallel_for((columns() + band - 1) / band, [&](std::size_t index, std::size_t) {
    job.check_all_but_time();
    for (Unit unit = 0; unit < size(); ++unit) {
      const auto own = problem_.persons.empty() ? rows(unit).first(1) : rows(unit);
      for (std::size_t at = index * band; at < std::min((index + 1) * band, columns()); ++at) {
        const GroupingColumn& column = problem_.columns[at];
        Node node = column.codes[own[0]];
        double mass = 0;
        for (const Row row : own) {
          const Code code = column.codes[row];
          if (code != node) node = column.taxonomy->common_ancestor(node, code);
          mass += column.costs->scale(code) *
                  static_cast<double>(problem_.persons.empty() ? 1 : weight(row));
        }
        cells_[unit * columns() + at] = {node, static_cast<float>(mass)};
      }
    }
  });
}

std::size_t Units::typical_levels() const {
  constexpr Unit sample = 32;
  std::size_t levels = 0;
  for (std::size_t column = 0; column < columns(); ++column) {
    std::uint32_t deepest = 0;
    for (Unit unit = 0; unit < std::min(size(), sample); ++unit) {
      deepest = std::max(deepest, taxonomy(column).depth(node(unit, column)));
    }
    levels += deepest;
  }
  return levels;
}

Group Units::everyone() const {
  Group group(size());
  for (Unit unit = 0; unit < size(); ++unit) group[unit] = {unit, copies_[unit]};
  return group;
}

Tally Units::tally(std::span<const Member> group) const {
  Tally tally;
  for (const Member member : group) {
    const Load added = load(member);
    tally.rows += added.rows();
    tally.people += added.copies;
    for (const Mark& each : added.marks_each) {
      tally.marks.push_back({each.decision, each.rows * added.copies, added.copies});
    }
  }
  combine_marks(tally.marks, 0);
  return tally;
}

std::vector<Node> Units::common_nodes(std::span<const Member> group) const {
  std::vector<Node> nodes(columns());
  for (std::size_t column = 0; column < columns(); ++column) {
    nodes[column] = node(group[0].unit, column);
  }
  for (const Member member : group.subspan(1)) {
    for (std::size_t column = 0; column < columns(); ++column) {
      const Node own = node(member.unit, column);
      if (own == nodes[column] || nodes[column] == taxonomy(column).root()) continue;
      nodes[column] = taxonomy(column).common_ancestor(nodes[column], own);
    }
  }
  return nodes;
}

double Units::cost(std::span<const Member> group) const {
  const std::vector<Node> nodes = common_nodes(group);
  double total = 0;
  for (const auto [unit, copies] : group) {
    double each = 0;
    for (std::size_t column = 0; column < columns(); ++column) {
      each +=
          mass(unit, column) * (height(column, nodes[column]) - height(column, node(unit, column)));
    }
    total += each * static_cast<double>(copies);
  }
  return total;
}

}  // namespace roughcut::local
