#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/local/load.hpp"

namespace roughcut::local {

using Unit = std::uint32_t;

/// Some copies of a unit.
struct Member {
  Unit unit = 0;
  Count copies = 0;
};

using Group = std::vector<Member>;
using Groups = std::vector<Group>;

/// What the optimizer may see of the rows, and how large it must make its groups.
struct View {
  Count size = 1;
  bool marks = false;
  bool secret_columns = false;  ///< The known columns in which some cells are secrets.
  /// Without this, equal rows stay together.
  bool splits_classes = true;
};

/// Rows in the terms that the optimizer uses. A *unit* is either a class of rows that look alike in
/// the view, with a *copy* for each row, or else rows that must stay together, as one copy. Units
/// are numbered by their content, so nothing that is built on them depends on the order of the
/// rows.
class Units {
 public:
  /// Each of `tied` becomes a unit. They come first, in that order.
  Units(const Source& source, const View& view, std::span<const RowSet> tied, RowSet loose,
        std::size_t worker);
  /// Each of the groups as a unit that counts as one, to be put in pairs.
  [[nodiscard]] Units to_pair(const Groups& groups) const;

  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] const Requirements& requirements() const { return requirements_; }
  [[nodiscard]] Unit size() const { return static_cast<Unit>(units_.size()); }
  [[nodiscard]] Count copies(Unit unit) const { return units_[unit].copies; }
  [[nodiscard]] const GroupCounts& counts(Unit unit) const { return kinds_[units_[unit].kind]; }
  /// The person whose rows it holds, if other units may hold more of them; otherwise `nobody`.
  [[nodiscard]] Code person(Unit unit) const { return units_[unit].person; }
  /// A row that speaks for it in halving.
  [[nodiscard]] Row example(Unit unit) const { return units_[unit].example; }
  [[nodiscard]] bool has_secret(Unit unit) const;

  /// The columns in view that are released as nodes.
  [[nodiscard]] std::size_t columns() const { return columns_.size(); }
  [[nodiscard]] const Taxonomy& taxonomy(std::size_t column) const {
    return *columns_[column]->taxonomy;
  }
  [[nodiscard]] double height(std::size_t column, Node node) const {
    return columns_[column]->costs->height(node);
  }
  /// The lowest node above all of the unit's values.
  [[nodiscard]] Node node(Unit unit, std::size_t column) const {
    return cells_[unit * columns() + column].node;
  }
  /// What one copy pays for each step in height.
  [[nodiscard]] float mass(Unit unit, std::size_t column) const {
    return cells_[unit * columns() + column].mass;
  }
  /// The levels of all taxonomies together, down to the nodes of most units.
  [[nodiscard]] std::size_t typical_levels() const;

  /// The columns that are released as means make a space (MeanCosts), where a unit is a point.
  [[nodiscard]] std::size_t dimensions() const { return axes_.size(); }
  [[nodiscard]] std::span<const float> point(Unit unit) const {
    return std::span(points_).subspan(unit * dimensions(), dimensions());
  }
  [[nodiscard]] double rows_each(Unit unit) const { return units_[unit].rows_each; }

  /// The units from `first` on, with all their copies.
  [[nodiscard]] Group members(Unit first = 0) const;
  [[nodiscard]] GroupCounts no_counts() const;
  /// A person counts once, unless some of their rows are tied to other people's.
  [[nodiscard]] GroupCounts counts(std::span<const Member> group) const;
  [[nodiscard]] bool safe(std::span<const Member> group) const {
    return !group.empty() && counts(group).meet(requirements_);
  }
  /// The lowest node above the whole group.
  [[nodiscard]] Node common_node(std::span<const Member> group, std::size_t column) const;
  /// What the group costs beyond what its members would cost alone.
  [[nodiscard]] double cost(std::span<const Member> group) const;
  [[nodiscard]] double cost(std::span<const Member> group, std::size_t column) const;
  [[nodiscard]] double cost(const Groups& groups) const;

  /// The rows of each group. Where a class is split, they are drawn by the private seed, so that
  /// to a reader each of them is as likely as any other to be in each group.
  [[nodiscard]] std::vector<RowSet> rows_of(const Groups& groups) const;

 private:
  struct UnitData {
    Count copies = 1;
    double rows_each = 1;
    std::uint32_t kind = 0;
    Code person = nobody;
    Row example = 0;
  };
  struct Cell {
    Node node = 0;
    float mass = 0;
  };
  struct Axis {
    std::span<const Code> codes;
    std::span<const float> coordinates;
  };
  class Builder;

  Units() = default;
  [[nodiscard]] std::span<const RowShare> rows(Unit unit) const {
    return std::span(rows_).subspan(row_starts_[unit], row_starts_[unit + 1] - row_starts_[unit]);
  }
  void find_cells();
  [[nodiscard]] std::vector<double> centre(std::span<const Member> group) const;

  const Source* source_ = nullptr;
  Requirements requirements_;
  std::vector<const GroupingColumn*> columns_;
  std::vector<Axis> axes_;
  std::vector<UnitData> units_;
  std::vector<GroupCounts> kinds_;
  std::vector<Cell> cells_;
  std::vector<float> points_;
  RowSet rows_;
  std::vector<std::size_t> row_starts_{0};
};

}  // namespace roughcut::local
