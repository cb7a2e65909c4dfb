#include "roughcut/privacy/marks/named_values.hpp"

namespace roughcut {

void mark_named_values(const SecretToMark& given, MarkTable& marks) {
  const Target& target = given.secret.target;
  if (target.whole_column) return;
  MarkBound bound = given.bound;
  bound.family = marks.families++;
  const Mark mark = marks.add(bound, target.conclusions[0]);
  for (std::size_t place = 0; place < target.codes.size(); ++place) {
    const std::vector<bool>& codes = target.codes[place];
    MarkTable::SecretColumn& column =
        marks.column(target.columns.empty() ? 0 : target.columns[place], codes.size());
    for (Code code = 0; code < codes.size(); ++code) {
      if (!codes[code]) continue;
      column.marks[code].push_back(mark);
      column.is_secret[code] = true;
    }
  }
}

}  // namespace roughcut
