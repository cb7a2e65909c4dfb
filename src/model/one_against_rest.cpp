#include "roughcut/model/one_against_rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "roughcut/job/errors.hpp"
#include "roughcut/model/cells.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/target.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

namespace roughcut {
namespace {

/// Test rows may hold values under a taxonomy node that the training rows lack.
void add_listed_under(const std::string& node, const Hierarchy& hierarchy,
                      std::set<std::string>& values) {
  const auto is_node = [key = folded(node)](const std::string& label) {
    return folded(label) == key;
  };
  for (const Hierarchy::Line& line : hierarchy.lines) {
    const auto found = std::ranges::find_if(line.labels, is_node);
    if (found != line.labels.end()) values.insert(line.labels.begin(), found + 1);
  }
}

// `1` and `1.0` may be one value among these words, and two among the test rows' cells.
void add_spellings(const Sheet& sheet, const Table& table, const Column& column,
                   const std::vector<bool>& chosen, std::set<std::string>& values) {
  const SheetColumn& written = sheet.columns[sheet.column_index(column.name, "--target")];
  std::vector<bool> is_chosen(written.dictionary_size());
  for (Row row = 0; row < table.rows; ++row) {
    if (chosen[column.codes[row]])
      is_chosen[written.codes[table.source_rows.empty() ? row : table.source_rows[row]]] = true;
  }
  for (Code entry = 0; entry < is_chosen.size(); ++entry) {
    if (is_chosen[entry]) values.emplace(trimmed(written.text(entry)));
  }
}

const RuleSet::Definition* definition_of(const std::string& target, const RuleSet* written) {
  if (written == nullptr) return nullptr;
  const auto found = std::ranges::find(written->definitions, folded(target), [](const auto& one) {
    return folded(one.column + '=' + one.node);
  });
  return found == written->definitions.end() ? nullptr : &*found;
}

Target defined_target(const RuleSet::Definition& defined, const Table& table) {
  const std::size_t index = table.column_index(defined.column, "--from");
  const Column& column = table.columns[index];
  std::vector<bool> codes(column.values);
  for (const std::string& value : defined.values) {
    if (const std::optional<Code> code = column.find(value)) codes[*code] = true;
  }
  return {.conclusions = {{{{column.name, defined.node}}}}, .columns = {index}, .codes = {codes}};
}

}  // namespace

TwoLabels one_against_rest(const Dataset& data, const std::string& target, const RuleSet* written,
                           Table& table) {
  const RuleSet::Definition* const defined = definition_of(target, written);
  const Target found = defined ? defined_target(*defined, table)
                               : find_target({target}, table, given_taxonomies(data, table));
  Column& column = table.columns[found.columns[0]];
  const std::vector<bool>& chosen = found.codes[0];
  const std::string& value = found.conclusions[0].parts[0].value;
  if (value.empty()) {
    throw InputError(fmt::format(
        "to a model a missing cell is unknown, and no label; name another value, or --target {}",
        column.name));
  }
  std::set<std::string> values;
  for (Code code = 0; code < column.values; ++code) {
    if (chosen[code] && code != column.missing) values.insert(column.label(code));
  }
  if (values.empty() || values.size() == column.present_values()) {
    throw InputError(fmt::format("{}: {} known {} is {}, so there is nothing to tell apart",
                                 table.source, values.empty() ? "no" : "every",
                                 in_quotes(column.name), in_quotes(value)));
  }
  if (column.kind == Kind::text) add_spellings(data.sheet, table, column, chosen, values);
  if (defined != nullptr) {
    values.insert(defined->values.begin(), defined->values.end());
  } else if (const Hierarchy* hierarchy = given_hierarchy(data, column.name)) {
    add_listed_under(value, *hierarchy, values);
  }

  const std::string rest = "not " + value;
  Split split{column.kind, {values.begin(), values.end()}, value < rest ? 0U : 1U};
  if (!found.conclusions[0].patterns.empty()) {
    split.values.clear();
    split.pattern = value;
    split.scale = static_cast<std::size_t>(ValuePattern::parse(value, column).value().scale);
  }
  Column labels{.name = column.name, .values = 2};
  labels.texts.push_back(std::min(value, rest));
  labels.texts.push_back(std::max(value, rest));
  if (column.missing) {
    labels.missing = labels.values++;
    labels.texts.push_back("");
  }
  labels.codes.reserve(column.codes.size());
  for (const Code code : column.codes) {
    const Code known = chosen[code] ? split.label : 1 - split.label;
    labels.codes.push_back(code == column.missing ? *labels.missing : known);
  }
  column = std::move(labels);
  return {found.columns[0], split};
}

std::vector<Code> labels_of(const Split& split, const Column& column) {
  std::vector<Code> labels(column.values, 1 - split.label);
  std::set<std::string> keys;
  const bool is_text = split.kind == Kind::text && column.kind == Kind::text;
  for (const std::string& value : split.values) {
    if (const auto code = is_text ? std::nullopt : column.find(value)) labels[*code] = split.label;
    keys.insert(folded(value));
  }
  const auto pattern =
      ValuePattern::parse(split.pattern, static_cast<ValuePattern::Scale>(split.scale));
  for (Code code = 0; !split.pattern.empty() && code < column.values; ++code) {
    if (pattern.value().matches(column, code)) labels[code] = split.label;
  }
  const bool of_numbers = split.kind == Kind::number;
  for (Code code = 0; column.kind == Kind::text && code < column.values; ++code) {
    const std::string_view text = column.texts[code];
    const auto number = of_numbers ? parse_number(text) : std::nullopt;
    if (keys.contains(folded(number ? format_number(*number) : std::string(text)))) {
      labels[code] = split.label;
    } else if ((of_numbers || split.kind == Kind::date) && is_missing_word(text)) {
      labels[code] = FeatureCells::no_value;
    }
  }
  if (column.missing) labels[*column.missing] = FeatureCells::no_value;
  return labels;
}

}  // namespace roughcut
