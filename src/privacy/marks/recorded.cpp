#include "roughcut/privacy/marks/recorded.hpp"

#include <algorithm>
#include <set>

#include "roughcut/privacy/non_answers.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

// A release's `*` says nothing.
bool is_among_recorded(const Target& target, const Table& table, const Blanks& blanks) {
  std::set<Code> other_values;
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const Column& column = table.columns[target.columns[place]];
    if (std::ranges::count(blanks[place], true) == 0) return false;
    const std::vector<Code> folded = folded_codes(column);
    for (Code code = 0; code < column.values; ++code) {
      const bool is_named = !target.whole_column && target.codes[place][code];
      if (is_named && blanks[place][code]) return false;
      if (is_named || blanks[place][code] || column.label(code) == root_label) continue;
      other_values.insert(folded[code]);
    }
  }
  return other_values.size() > (target.whole_column ? 1 : 0);
}

}  // namespace

Blanks blanks_of(const Target& target, const Table& table, std::span<const SecretTarget> secrets) {
  Blanks blanks;
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const std::size_t index = target.columns[place];
    const Column& column = table.columns[index];
    const bool is_shared = std::ranges::any_of(secrets, [&](const SecretTarget& secret) {
      return secret.target.columns.size() > 1 &&
             std::ranges::count(secret.target.columns, index) > 0;
    });
    std::vector<bool>& own = blanks.emplace_back(column.values);
    for (Code code = 0; code < column.values; ++code) {
      const std::string_view text = column.kind == Kind::text ? column.texts[code] : "";
      const bool is_named = !target.whole_column && target.codes[place][code];
      own[code] =
          code == column.missing || (!is_named && !text.empty() &&
                                     (is_non_answer(text) || (text == root_label && !is_shared)));
    }
  }
  return blanks;
}

Mark mark_recorded(const SecretToMark& given, MarkTable& marks) {
  const auto& [secret, table, blanks, bound] = given;
  if (!is_among_recorded(secret.target, table, blanks)) return everyone;
  const Mark recorded =
      marks.add({.secret = bound.secret, .family = marks.families++, .is_secret = false}, {});
  for (std::size_t place = 0; place < blanks.size(); ++place) {
    MarkTable::SecretColumn& column =
        marks.column(secret.target.columns[place], blanks[place].size());
    for (Code code = 0; code < blanks[place].size(); ++code) {
      if (!blanks[place][code]) column.marks[code].push_back(recorded);
    }
  }
  return recorded;
}

}  // namespace roughcut
