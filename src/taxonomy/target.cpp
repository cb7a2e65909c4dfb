#include "roughcut/taxonomy/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

namespace roughcut {
namespace {

using Part = Target::Conclusion::Part;

/// A column, and the value after its `=`, or the comparison, if there is one.
struct Named {
  std::size_t column = 0;
  std::optional<std::string> value;
  bool compares = false;  ///< Written `COL>=5`, and not `COL=>=5`.
};

Named split_target(const std::string& text, const Table& table) {
  const std::string name = target_column_name(text, table.names());
  const std::size_t column = table.column_index(name, "--target");
  const std::size_t end = name.size();
  if (end == text.size()) return {column};
  return text[end] == '=' ? Named{column, text.substr(end + 1)}
                          : Named{column, text.substr(end), true};
}

/// A date alone is its midnight, and would miss the rest of its day.
void refuse_day_among_times(const std::string& wanted, const Column& column) {
  if (column.kind != Kind::date || wanted.find(':') != std::string::npos) return;
  const std::optional<double> day = parse_date(wanted, column.date_order, column.first_year);
  const std::span<const double> times = column.present_numbers();
  const auto later = std::ranges::upper_bound(times, day.value_or(0));
  if (!day || later == times.end() || *later >= *day + seconds_per_day) return;
  throw InputError(
      fmt::format("column {0} has times of day, so write {1}..{1} for that whole day, or {1}T00:00 "
                  "for its start",
                  in_quotes(column.name), format_date(*day)));
}

/// Marks the codes that `wanted` means, and returns their label if there are any.
std::optional<std::string> mark_codes(const std::string& wanted, const Column& column,
                                      const std::optional<Taxonomy>& taxonomy,
                                      std::vector<bool>& codes) {
  const std::string key = folded(wanted);
  std::vector<bool> nodes(taxonomy ? taxonomy->size() : column.values);
  std::optional<std::string> label;
  const auto take = [&](Node node, std::string_view text) {
    nodes[node] = true;
    if (!label || text == wanted) label = text;
  };

  refuse_day_among_times(wanted, column);
  if (const auto code = column.find(wanted)) take(*code, column.label(*code));
  if (column.kind == Kind::text || column.kind == Kind::boolean) {
    for (Code code = 0; code < column.values; ++code) {
      if (code != column.missing && folded(column.texts[code]) == key) {
        take(code, column.texts[code]);
      }
    }
  }
  if (taxonomy) {
    for (Node node = taxonomy->leaves(); node < taxonomy->size(); ++node) {
      const std::string_view text = taxonomy->label(node);
      if (folded(text) == key || text == label) take(node, text);
    }
    for (Node node = taxonomy->root(); node-- > 0;) {
      if (nodes[taxonomy->parent(node)]) nodes[node] = true;
    }
  }
  for (Code code = 0; code < column.values; ++code) {
    if (nodes[code]) codes[code] = true;
  }
  return label;
}

/// Marks the codes that the pattern matches, and returns whether there are any.
bool mark_matches(const ValuePattern& pattern, const Column& column, std::vector<bool>& codes) {
  bool any = false;
  for (Code code = 0; code < column.values; ++code) {
    if (!pattern.matches(column, code)) continue;
    codes[code] = true;
    any = true;
  }
  return any;
}

/// The column's values that begin most like `wanted`.
std::string some_values(const Column& column, const std::string& wanted) {
  constexpr Code most = 8;
  const Code present = column.present_values();
  if (!column.numbers.empty() && present > most && ValuePattern::parse(wanted, column))
    return fmt::format("run from {} to {}", column.label(0), column.label(present - 1));
  Code first = 0;
  if (column.kind == Kind::text) {
    while (first + most < column.values && column.texts[first + most / 2] < wanted) ++first;
  }
  std::vector<std::string> shown;
  for (Code code = first; code < std::min(first + most, column.values); ++code) {
    shown.push_back(fmt::format("'{}'", column.label(code)));
  }
  std::string text =
      fmt::format("{} {}", column.values > most ? "include" : "are", fmt::join(shown, ", "));

  // Spreadsheets drop a code's leading zeros. Any other near miss is likely to be another code.
  const auto unpadded = [](std::string code) { return code.erase(0, code.find_first_not_of('0')); };
  for (Code code = 0; code < column.values; ++code) {
    const std::string label = column.label(code);
    if (label.empty() || unpadded(label) != unpadded(wanted)) continue;
    return fmt::format("{}; did you mean '{}'?", text, label);
  }
  return text;
}

void add_part(Target::Conclusion& conclusion, Part part) {
  const bool repeated = std::ranges::any_of(conclusion.parts, [&](const Part& other) {
    return other.column == part.column && other.value == part.value;
  });
  if (!repeated) conclusion.parts.push_back(std::move(part));
}

/// Adds a value, a node or a pattern to the conclusion. Returns whether any code is part of it.
bool add_wanted(Target::Conclusion& conclusion, const std::string& name, const Named& wanted,
                const Column& column, const std::optional<Taxonomy>& taxonomy,
                std::vector<bool>& codes) {
  const std::string& value = *wanted.value;
  auto pattern = wanted.compares ? ValuePattern::parse(value, column) : std::nullopt;
  const auto label = pattern ? std::nullopt : mark_codes(value, column, taxonomy, codes);
  if (!label && !pattern) pattern = ValuePattern::parse(value, column);
  if (pattern) refuse_doubtful_bounds(value, column);
  const Part part{name, pattern ? pattern->text : label.value_or(value)};
  add_part(conclusion, part);
  if (pattern && !conclusion.is_pattern(part)) conclusion.patterns.push_back(part);
  return pattern ? mark_matches(*pattern, column, codes) : label.has_value();
}

Target whole_column_target(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  Target target{.decisions = column.codes,
                .whole_column = true,
                .columns = {index},
                .codes = {std::vector<bool>(column.values, true)}};
  for (Code code = 0; code < column.values; ++code) {
    target.conclusions.push_back({{Part{column.name, column.label(code)}}});
  }
  return target;
}

Target value_target(const std::vector<Named>& named, const Table& table,
                    const Taxonomies& taxonomies, Absent absent) {
  Target target{.conclusions = {{}}, .decisions = std::vector<Code>(table.rows, 1)};
  // A code sought in several columns need not occur in each of them.
  std::set<std::string> found;
  const std::optional<Taxonomy> none;
  for (const Named& wanted : named) {
    const std::size_t index = wanted.column;
    const Column& column = table.columns[index];
    const std::size_t place = std::ranges::find(target.columns, index) - target.columns.begin();
    if (place == target.columns.size()) {
      target.columns.push_back(index);
      target.codes.emplace_back(column.values);
    }
    const auto& taxonomy = taxonomies.empty() ? none : taxonomies[index];
    if (add_wanted(target.conclusions[0], column.name, wanted, column, taxonomy,
                   target.codes[place]))
      found.insert(folded(*wanted.value));
  }
  for (const auto& [index, value, compares] : named) {
    if (found.contains(folded(*value))) continue;
    const Column& column = table.columns[index];
    if (absent == Absent::allowed) {
      target.absent.push_back({column.name, *value});
      continue;
    }
    throw InputError(
        fmt::format("{}: the target value '{}' occurs nowhere in column '{}'; its values {}",
                    table.source, *value, column.name, some_values(column, *value)));
  }
  for (std::size_t place = 0; place < target.columns.size(); ++place) {
    const std::vector<Code>& codes = table.columns[target.columns[place]].codes;
    for (Row row = 0; row < table.rows; ++row) {
      if (target.codes[place][codes[row]]) target.decisions[row] = 0;
    }
  }
  return target;
}

}  // namespace

std::string target_column_name(const std::string& target, const Strings& names) {
  constexpr const char* signs = "=<>";
  for (const bool exact : {true, false}) {
    for (std::size_t end = target.size(); end != 0 && end != std::string::npos;
         end = target.find_last_of(signs, end - 1)) {
      std::string name = target.substr(0, end);
      const std::string key = folded(name);
      for (std::size_t at = 0; at < names.size(); ++at) {
        if (exact ? names[at] == name : folded(names[at]) == key) return name;
      }
    }
  }
  return target.substr(0, target.find_first_of(signs));
}

bool Target::Conclusion::is_pattern(const Part& part) const {
  return std::ranges::find(patterns, part) != patterns.end();
}

std::string_view Target::Conclusion::sign(const Part& part) const {
  return is_pattern(part) && (part.value.starts_with('<') || part.value.starts_with('>')) ? ""
                                                                                          : "=";
}

Target find_target(const std::vector<std::string>& wanted, const Table& table,
                   const Taxonomies& taxonomies, Absent absent) {
  if (wanted.empty()) throw InputError("no target; give --target COL or --target COL=VALUE");
  std::vector<Named> named;
  named.reserve(wanted.size());
  for (const std::string& text : wanted) named.push_back(split_target(text, table));

  for (const Named& one : named) {
    if (one.value) continue;
    if (named.size() == 1) return whole_column_target(table, one.column);
    throw InputError(
        fmt::format("--target {0} means each value of that column, and cannot be joined with "
                    "another --target; name the values, as in --target {0}=VALUE",
                    table.columns[one.column].name));
  }
  return value_target(named, table, taxonomies, absent);
}

Target find_target(const std::vector<std::string>& wanted, const Baskets& baskets,
                   const std::optional<Taxonomy>& taxonomy, Absent absent) {
  if (wanted.empty()) throw InputError("no target; give --target ITEM");
  Target target{.conclusions = {{}}, .codes = {std::vector<bool>(baskets.items.values)}};
  std::vector<bool>& items = target.codes[0];
  for (const std::string& item : wanted) {
    if (add_wanted(target.conclusions[0], "", {.value = item}, baskets.items, taxonomy, items))
      continue;
    if (absent == Absent::refused) {
      throw InputError(fmt::format("{}: the target item '{}' occurs nowhere; the items {}",
                                   baskets.source, item, some_values(baskets.items, item)));
    }
    target.absent.push_back({"", item});
  }
  target.decisions.reserve(baskets.size());
  for (std::size_t basket = 0; basket < baskets.size(); ++basket) {
    const bool has = std::ranges::any_of(baskets[basket], [&](Code item) { return items[item]; });
    target.decisions.push_back(has ? 0 : 1);
  }
  return target;
}

}  // namespace roughcut
