#pragma once

#include <optional>

#include "roughcut/privacy/breaches/population.hpp"
#include "roughcut/privacy/global/gates.hpp"
#include "roughcut/privacy/local/grouping.hpp"

namespace roughcut {

/// What each cell is to be released as.
struct Recoding {
  std::optional<RisenNodes> cut;  ///< One rule set for all rows; otherwise there are groups.
  std::optional<Suppression> suppression;
  std::vector<bool> suppressed;  ///< For each row, once the cut is in a plan; empty if none is.
  Grouping grouping;
  double loss = 0;
  double lower_bound = 0;  ///< Of a global search.
  bool stopped_early = false;
  bool optimal = false;
  bool has_room = false;  ///< For later batches, within the budget of `suppression`.
};

/// Finds safe cuts for one subject, under one set of requirements or several. All rows together
/// must meet those requirements.
class Recoder {
 public:
  Recoder(const Subject& subject, std::span<const PricedColumn> columns,
          const ItemizedSubject& itemized, Job& job);

  /// The cut of least loss, or the best one within the effort, if any, and the time limit.
  [[nodiscard]] Recoding global(const Requirements& requirements,
                                std::optional<double> effort) const;
  /// The loss of a good cut, found with little work; on a small table, the least.
  [[nodiscard]] double rough_global_loss(const Requirements& requirements) const;
  /// A cut of little loss, where up to that share of the rows may be suppressed.
  [[nodiscard]] Recoding suppressing(const Requirements& requirements, Fraction budget,
                                     bool leaves_room, double effort) const;
  /// The same loss, found with little work.
  [[nodiscard]] double rough_suppressing_loss(const Requirements& requirements, Fraction budget,
                                              bool leaves_room) const;
  /// Whether that is quick enough to be done only for a comparison.
  [[nodiscard]] bool can_search_again() const;

 private:
  [[nodiscard]] RisenNodes nodes_of(const Cut& cut) const;
  void prefer_plain_cut(Recoding& recoding, const Requirements& requirements, bool leaves_room,
                        double effort) const;

  const Subject& subject_;
  std::span<const PricedColumn> columns_;
  const ItemizedSubject& itemized_;
  Job& job_;
  Gates gates_;
};

}  // namespace roughcut
