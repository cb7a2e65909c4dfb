#include "roughcut/privacy/marks/each_value.hpp"

namespace roughcut {

void mark_each_value(const SecretToMark& given, MarkTable& marks) {
  auto [secret, table, blanks, bound] = given;
  if (!secret.target.whole_column) return;
  const Column& source = table.columns[secret.target.columns[0]];
  const std::vector<Code> folded = folded_codes(source);
  const auto first = static_cast<Mark>(marks.bounds.size());
  bound.family = marks.families++;
  for (const Target::Conclusion& conclusion : secret.target.conclusions)
    marks.add(bound, conclusion);
  // To be blank is a value too, but not one among those that are recorded.
  const MarkBound of_blanks{bound.max_confidence, everyone, bound.secret, marks.families++};
  for (Code code = 0; bound.among != everyone && code < source.values; ++code) {
    if (blanks[0][code]) marks.bounds[first + folded[code]] = of_blanks;
  }
  MarkTable::SecretColumn& column = marks.column(secret.target.columns[0], source.values);
  column.is_secret.assign(source.values, true);
  for (Code code = 0; code < source.values; ++code) {
    column.marks[code].push_back(first + folded[code]);
  }
}

}  // namespace roughcut
