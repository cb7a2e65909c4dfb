#include "roughcut/model/cells.hpp"

#include <algorithm>
#include <unordered_map>

#include "roughcut/model/one_against_rest.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

/// Among words, `1` and `1.0` are one value, as they are when a table is read. Among codes such as
/// V08 they are two.
void match_numerals(const Feature& feature, const Column& column, std::vector<Code>& values) {
  if (std::ranges::any_of(feature.values, looks_like_code)) return;
  std::unordered_map<double, Code> numerals;
  for (Code place = 0; place < feature.values.size(); ++place) {
    const auto number = parse_number(feature.values[place]);
    // Two spellings of a number, such as 1.1 and 1.10, show that these are codes too.
    if (number && !numerals.emplace(*number, place).second) return;
  }
  for (Code code = 0; !numerals.empty() && code < column.values; ++code) {
    if (values[code] != FeatureCells::no_value) continue;
    const auto number = parse_number(column.texts[code]);
    const auto found = number ? numerals.find(*number) : numerals.end();
    if (found != numerals.end()) values[code] = found->second;
  }
}

}  // namespace

FeatureCells cells_of(const Feature& feature, const Column& column) {
  FeatureCells cells{column.codes, column.numbers};
  if (feature.values.empty()) return cells;
  if (feature.split) {
    cells.values = labels_of(*feature.split, column);
    return cells;
  }
  cells.values.assign(column.values, FeatureCells::no_value);
  for (Code place = 0; place < feature.values.size(); ++place) {
    const auto code = column.find(feature.values[place]);
    // `find` also takes other spellings, and whether it does depends on the column's other cells.
    const bool same = code && code != column.missing &&
                      (column.kind != Kind::text || column.texts[*code] == feature.values[place] ||
                       plain_form(column.texts[*code]) == plain_form(feature.values[place]));
    if (same) cells.values[*code] = place;
  }
  if (column.kind == Kind::text) match_numerals(feature, column, cells.values);
  return cells;
}

std::vector<FeatureCells> cells_of(const Model& model, const Table& table) {
  const std::vector<bool> used = model.used_features();
  std::vector<FeatureCells> cells(used.size());
  for (std::size_t index = 0; index < used.size(); ++index) {
    if (used[index]) cells[index] = cells_of(model.features[index], table.columns[index]);
  }
  return cells;
}

}  // namespace roughcut
