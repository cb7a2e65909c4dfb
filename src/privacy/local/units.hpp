#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/grouping.hpp"
#include "roughcut/privacy/local/tally.hpp"

namespace roughcut::local {

using Unit = std::uint32_t;

/// Some copies of a unit.
struct Member {
  Unit unit = 0;
  Count copies = 0;
};

using Group = std::vector<Member>;
using Groups = std::vector<Group>;

/// The problem in the terms that the search uses. A *unit* is a person, or else a class of rows
/// that agree on the known columns and the decision, with a *copy* for each row. Units are numbered
/// by their content, so nothing that is built on them depends on the order of the rows.
class Units {
 public:
  Units(const GroupingProblem& problem, Job& job);

  [[nodiscard]] Unit size() const { return static_cast<Unit>(copies_.size()); }
  [[nodiscard]] std::size_t columns() const { return problem_.columns.size(); }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const Taxonomy& taxonomy(std::size_t column) const {
    return *problem_.columns[column].taxonomy;
  }
  [[nodiscard]] double height(std::size_t column, Node node) const {
    return problem_.columns[column].costs->height(node);
  }

  [[nodiscard]] Count copies(Unit unit) const { return copies_[unit]; }
  /// The lowest node above all of the unit's values.
  [[nodiscard]] Node node(Unit unit, std::size_t column) const {
    return cells_[unit * columns() + column].node;
  }
  /// What one copy pays for each step in height.
  [[nodiscard]] float mass(Unit unit, std::size_t column) const {
    return cells_[unit * columns() + column].mass;
  }
  [[nodiscard]] Load load(Member member) const {
    const std::size_t first = mark_starts_[member.unit];
    return {member.copies, rows_each_[member.unit],
            std::span(marks_).subspan(first, mark_starts_[member.unit + 1] - first)};
  }
  [[nodiscard]] std::span<const Row> rows(Unit unit) const {
    return std::span(rows_).subspan(row_starts_[unit], row_starts_[unit + 1] - row_starts_[unit]);
  }

  /// The levels of all taxonomies together, down to the nodes of most units.
  [[nodiscard]] std::size_t typical_levels() const;
  [[nodiscard]] Group everyone() const;
  [[nodiscard]] Tally tally(std::span<const Member> group) const;
  /// For each column, the lowest node above the whole group.
  [[nodiscard]] std::vector<Node> common_nodes(std::span<const Member> group) const;
  /// What the group costs beyond what its members would cost alone.
  [[nodiscard]] double cost(std::span<const Member> group) const;

 private:
  struct Cell {
    Node node;
    float mass;
  };

  void gather_rows();
  void count_marks();
  void find_cells(Job& job);
  [[nodiscard]] Count weight(Row row) const {
    return problem_.weights.empty() ? 1 : problem_.weights[row];
  }

  const GroupingProblem& problem_;
  Limits limits_;
  std::vector<Row> rows_;
  std::vector<std::size_t> row_starts_{0};
  std::vector<Count> copies_;
  std::vector<Count> rows_each_;
  std::vector<Mark> marks_;
  std::vector<std::size_t> mark_starts_{0};
  std::vector<Cell> cells_;
};

}  // namespace roughcut::local
