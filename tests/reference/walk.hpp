#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "roughcut/job/fraction.hpp"

/// Mollestad and Skowron's default rules by the book: a matrix at every projection, and reducts by
/// trying every set of columns. A set of columns is a bit mask.
namespace roughcut::reference {

struct Example {
  std::vector<int> values;
  int decision = 0;
  Count weight = 1;
};
using Examples = std::vector<Example>;
using Mask = unsigned;

/// A value for each column, or `any`.
using Pattern = std::vector<int>;
inline constexpr int any = -1;
/// The conditions, the decision, the count and the covered rows.
using WalkRule = std::tuple<Pattern, int, Count, Count>;
using ClassMap = std::map<Pattern, std::map<int, Count>>;

inline Pattern restricted(Pattern values, Mask columns) {
  for (std::size_t column = 0; column < values.size(); ++column) {
    if ((columns >> column & 1) == 0) values[column] = any;
  }
  return values;
}

/// Each class, with the rows that it has of each decision.
inline ClassMap classes_at(const Examples& examples, Mask columns) {
  ClassMap classes;
  for (const Example& row : examples) {
    classes[restricted(row.values, columns)][row.decision] += row.weight;
  }
  return classes;
}

/// One class's row of the discernibility matrix.
inline std::set<Mask> matrix_row(const ClassMap& classes, const Pattern& own) {
  const std::map<int, Count>& decisions = classes.at(own);
  std::set<Mask> entries;
  for (const auto& [other, others] : classes) {
    const bool pure_alike = decisions.size() == 1 && others.size() == 1 &&
                            decisions.begin()->first == others.begin()->first;
    if (other == own || pure_alike) continue;
    Mask entry = 0;
    for (std::size_t column = 0; column < own.size(); ++column) {
      if (own[column] != other[column]) entry |= 1U << column;
    }
    entries.insert(entry);
  }
  return entries;
}

inline std::set<Mask> matrix(const ClassMap& classes) {
  std::set<Mask> entries;
  for (const auto& [own, decisions] : classes) entries.merge(matrix_row(classes, own));
  return entries;
}

inline std::set<Mask> minimal(const std::set<Mask>& sets) {
  std::set<Mask> kept;
  for (const Mask set : sets) {  // A subset is a smaller number, and so has come before.
    if (std::ranges::none_of(kept, [&](Mask other) { return (other & ~set) == 0; })) {
      kept.insert(set);
    }
  }
  return kept;
}

inline std::set<Mask> reducts(const std::set<Mask>& entries, Mask columns) {
  const std::set<Mask> least = minimal(entries);
  std::set<Mask> meeting;
  for (Mask set = 0; set <= columns; ++set) {
    const auto meets = [&](Mask entry) { return (entry & set) != 0; };
    if ((set & ~columns) == 0 && std::ranges::all_of(least, meets)) meeting.insert(set);
  }
  return minimal(meeting);
}

struct Stop {
  ClassMap classes;
  std::set<Mask> cuts;
  std::set<WalkRule> rules;
};

inline Stop stop_at(const Examples& examples, Mask columns) {
  Stop stop{classes_at(examples, columns)};
  stop.cuts = minimal(matrix(stop.classes));
  for (const auto& [own, decisions] : stop.classes) {
    for (const Mask reduct : reducts(matrix_row(stop.classes, own), columns)) {
      const Pattern conditions = restricted(own, reduct);
      std::map<int, Count> counts;
      Count covered = 0;
      for (const Example& row : examples) {
        if (restricted(row.values, reduct) != conditions) continue;
        counts[row.decision] += row.weight;
        covered += row.weight;
      }
      for (const auto& [decision, rows] : decisions) {
        stop.rules.emplace(conditions, decision, counts[decision], covered);
      }
    }
  }
  return stop;
}

inline std::map<Mask, Stop> literal_walk(const Examples& examples) {
  std::map<Mask, Stop> stops;
  for (std::vector<Mask> open{(1U << examples[0].values.size()) - 1}; !open.empty();) {
    const Mask columns = open.back();
    open.pop_back();
    if (stops.contains(columns)) continue;
    stops[columns] = stop_at(examples, columns);
    for (const Mask cut : stops[columns].cuts) open.push_back(columns & ~cut);
  }
  return stops;
}

}  // namespace roughcut::reference
