#pragma once

#include <span>
#include <vector>

#include "roughcut/privacy/groups.hpp"
#include "roughcut/privacy/subject.hpp"
#include "roughcut/rules/conditions.hpp"
#include "roughcut/table/classes.hpp"

namespace roughcut {

/// A table's rows or baskets as sets of items, which is all that the search for breaches and the
/// search for a cut need to know. Rows that agree on items, decision and person are merged.
struct Population {
  ItemRows rows;
  std::vector<Code> persons;       ///< For each row; empty without --person.
  const People* people = nullptr;  ///< The subject's.
  Classes groups;                  ///< Of the rows with the same items.

  [[nodiscard]] Outcomes outcomes() const {
    return {rows.weights, rows.decisions, rows.conclusions, persons, people};
  }
  [[nodiscard]] Suspects suspects(const Thresholds& thresholds) const {
    return Groups(groups.of_row, groups.size(), outcomes()).suspects(thresholds);
  }
};

struct ItemizedSubject {
  Vocabulary vocabulary;
  Population population;
};

/// The known columns as items. The result refers to the subject's people.
ItemizedSubject itemize(const Subject& subject, Job& job);

/// The rows with each item replaced by `shown_as` of it, or dropped if that is `no_item`.
Population generalized(const Population& population, std::span<const Item> shown_as);

/// A hash that scatters sets of items, to choose among them whatever the order of the rows.
std::uint64_t hash_of(std::span<const Item> items);

/// Whether `item` is `ancestor` or lies under it.
inline bool at_or_under(const ItemRows& rows, Item item, Item ancestor) {
  while (item != no_item && item > ancestor) item = rows.parents[item];
  return item == ancestor;
}

}  // namespace roughcut
