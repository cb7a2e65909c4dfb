#include "roughcut/privacy/marks/similar_values.hpp"

#include <algorithm>
#include "roughcut/table/value_profile.hpp"

namespace roughcut {

void mark_similar_values(const SecretToMark& given, MarkTable& marks) {
  const SecretTarget& secret = given.secret;
  const Table& table = given.table;
  const Blanks& blanks = given.blanks;
  MarkBound bound = given.bound;
  if (!secret.target.whole_column || !bound.binds() || secret.similar.empty()) return;
  const Column& source = table.columns[secret.target.columns[0]];
  const std::vector<Count> rows = rows_by_value(table, source);
  Count judged = table.total_weight;
  for (Code code = 0; bound.among != everyone && code < source.values; ++code) {
    judged -= blanks[0][code] ? rows[code] : 0;
  }

  bound.family = marks.families++;
  MarkTable::SecretColumn& column = marks.column(secret.target.columns[0], source.values);
  std::vector<bool> taken(source.values);
  for (auto [label, values, extent] : secret.similar) {
    std::erase_if(values, [&](Code code) { return blanks[0][code]; });
    if (values.size() < 2 || std::ranges::any_of(values, [&](Code code) { return taken[code]; })) {
      continue;
    }
    Count count = 0;
    for (const Code code : values) count += rows[code];
    // Among few recorded rows, a node that is rare in the table may be past the bound everywhere.
    if (Fraction{2 * count, table.total_weight} > bound.max_confidence ||
        Fraction{count, judged} > bound.max_confidence) {
      continue;
    }
    const Mark mark = marks.add(bound, {.parts = {{source.name, label}}});
    marks.similar_marks.push_back(mark);
    for (const Code code : values) {
      taken[code] = true;
      column.marks[code].push_back(mark);
    }
  }
}

}  // namespace roughcut
