#include "roughcut/privacy/planning.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;

std::span<const Hierarchy::Line> given_lines(const Dataset& data, const Subject& subject,
                                             const Column& column) {
  const auto& named = data.hierarchies.named;
  const Hierarchy* hierarchy = subject.baskets && !named.empty()
                                   ? &named.begin()->second
                                   : given_hierarchy(data, column.name);
  return hierarchy != nullptr ? hierarchy->lines : std::span<const Hierarchy::Line>();
}

// A taxonomy file's text as the label of a value of that kind, if it can be one.
std::optional<std::string> as_label(const std::string& text, const Column& column) {
  if (column.kind == Kind::number) {
    const std::optional<double> number = parse_number(text);
    return number ? std::optional(format_number(*number)) : std::nullopt;
  }
  if (column.kind == Kind::date) {
    const std::optional<double> date = parse_date(text, column.date_order);
    return date ? std::optional(format_date(*date)) : std::nullopt;
  }
  return text.empty() || text == "?" ? std::nullopt : std::optional(text);
}

// New rows may have a code under a target node that the source lacks, so the file's lines count.
std::vector<std::string> target_values(const Dataset& data, const Subject& subject,
                                       const Column& column, const std::vector<bool>& codes) {
  std::set<std::string> values;
  for (Code code = 0; code < column.values; ++code) {
    if (codes[code]) values.insert(column.label(code));
  }
  std::set<std::string> keys;
  for (const Target::Conclusion::Part& part : subject.target.conclusions[0].parts) {
    if (!subject.baskets && part.column != column.name) continue;
    values.insert(part.value);
    keys.insert(folded(part.value));
  }
  keys.erase("");
  for (std::size_t before = 0; std::exchange(before, keys.size()) != keys.size();) {
    for (const Hierarchy::Line& line : given_lines(data, subject, column)) {
      bool under_target = false;
      for (const std::string& label : std::views::reverse(line.labels)) {
        if (label.empty()) continue;
        if (under_target) keys.insert(folded(label));
        if (under_target) values.insert(as_label(label, column).value_or(label));
        under_target |= keys.contains(folded(label));
      }
    }
  }
  return {values.begin(), values.end()};
}

class ColumnRules {
 public:
  ColumnRules(ColumnPlan& plan, const PricedColumn& priced, const std::vector<Node>& risen)
      : plan_(plan),
        priced_(priced),
        column_(*priced.column),
        taxonomy_(*priced.taxonomy),
        risen_(risen),
        released_(taxonomy_.size()) {}

  void add_source_values() {
    plan_.missing = root_label;
    std::vector<bool> has_extent(taxonomy_.size());
    for (Code value = 0; value < column_.values; ++value) {
      // A basket's target items have no cells, and stay as they are.
      const Node node = priced_.cells[value] == 0 ? value : risen_[value];
      if (node == taxonomy_.root()) continue;
      released_[node] = true;
      if (value == column_.missing) {
        plan_.missing = node == value ? std::nullopt : std::optional(label(node));
      } else if (node == value || !is_in_extent(value, node)) {
        plan_.values.push_back({label(value), label(node)});
      } else if (!has_extent[node]) {
        has_extent[node] = true;
        add_extent(node);
      }
    }
  }

  // Each goes to the lowest label on its line that the release could have.
  void add_unused_lines(std::span<const Hierarchy::Line> lines) {
    std::set<std::string> added;
    for (const Hierarchy::Line& line : lines) {
      if (line.labels.empty() || column_.find(line.labels[0])) continue;
      const std::optional<std::string> value = as_label(line.labels[0], column_);
      std::optional<Node> node;
      for (const std::string& text : line.labels) node = node ? node : taxonomy_.find_inner(text);
      if (!value || !node || risen_[*node] == taxonomy_.root()) continue;
      if (!added.insert(*value).second) continue;
      released_[risen_[*node]] = true;
      plan_.values.push_back({*value, label(risen_[*node])});
    }
  }

  void add_taxonomy() {
    bool is_flat = true;
    for (Node node = 0; node < taxonomy_.root(); ++node) {
      if (!released_[node]) continue;
      std::vector<std::string>& line = plan_.taxonomy.emplace_back();
      for (Node at = node; at != taxonomy_.root(); at = taxonomy_.parent(at)) {
        line.push_back(label(at));
      }
      is_flat &= line.size() == 1;
    }
    if (is_flat) plan_.taxonomy.clear();
  }

 private:
  [[nodiscard]] std::string label(Node node) const { return std::string(taxonomy_.label(node)); }

  [[nodiscard]] bool is_in_extent(Code value, Node node) const {
    if (priced_.extents.empty()) return false;
    const Extent& extent = priced_.extents[node];
    if (!extent.prefix.empty()) return taxonomy_.label(value).starts_with(extent.prefix);
    return !column_.numbers.empty() && std::isfinite(extent.from) && std::isfinite(extent.below) &&
           extent.from <= column_.numbers[value] && column_.numbers[value] < extent.below;
  }

  void add_extent(Node node) {
    const Extent& extent = priced_.extents[node];
    if (!extent.prefix.empty()) return plan_.prefixes.push_back({extent.prefix, label(node)});
    // Among whole numbers, the interval from 10 below 20 is labelled `10 to 19`, and that would not
    // be true of 19.5.
    if (!whole_numbers_) {
      const auto is_fraction = [](double number) { return number - std::floor(number) > 0; };
      whole_numbers_ =
          column_.kind == Kind::number && std::ranges::none_of(column_.numbers, is_fraction);
    }
    const double below =
        *whole_numbers_ ? std::nextafter(std::ceil(extent.below) - 1, extent.below) : extent.below;
    plan_.ranges.push_back({extent.from, below, label(node)});
  }

  ColumnPlan& plan_;
  const PricedColumn& priced_;
  const Column& column_;
  const Taxonomy& taxonomy_;
  const std::vector<Node>& risen_;
  std::vector<bool> released_;
  std::optional<bool> whole_numbers_;
};

}  // namespace

Plan outline_plan(const Dataset& data, const Subject& subject, const AuditOptions& options) {
  const auto spelled = [&](const std::string& name) {
    return data.sheet.columns[data.sheet.column_index(name, "--ignore")].name;
  };
  Plan plan{.policy = subject.policy,
            .weight = options.table.weight.empty() ? "" : spelled(options.table.weight),
            .missing = options.table.cells.missing,
            .baskets = subject.baskets.has_value()};
  for (const std::string& name : options.table.ignore) plan.ignored.push_back(spelled(name));
  for (const std::string& name : options.baskets.by) plan.baskets_by.push_back(spelled(name));

  const Target& target = subject.target;
  if (subject.baskets) {
    const Column& items = subject.baskets->items;
    plan.columns.push_back({.name = items.name,
                            .kind = items.kind,
                            .target_values = target_values(data, subject, items, target.codes[0])});
  }
  for (std::size_t index = 0; index < subject.table.columns.size(); ++index) {
    if (index == subject.person) continue;
    const Column& source = subject.column(index);
    ColumnPlan& column = plan.columns.emplace_back(ColumnPlan{source.name, source.kind});
    if (std::ranges::count(subject.kept, index) > 0) column.role = Role::kept;
    const auto place = std::ranges::find(target.columns, index);
    if (place == target.columns.end()) continue;
    column.role = Role::target;
    if (target.whole_column) continue;
    column.target_values =
        target_values(data, subject, source, target.codes[place - target.columns.begin()]);
  }
  return plan;
}

void add_rules(Plan& plan, const Dataset& data, const Subject& subject,
               std::span<const PricedColumn> columns, const RisenNodes& cut) {
  std::size_t place = 0;
  for (ColumnPlan& column : plan.columns) {
    if (column.role != Role::known) continue;
    const PricedColumn& priced = columns[place];
    column.unique = !subject.baskets && !priced.taxonomy_given &&
                    priced.column->values == subject.table.total_weight;
    ColumnRules writer(column, priced, cut[place]);
    writer.add_source_values();
    writer.add_unused_lines(given_lines(data, subject, *priced.column));
    // In one order, so that the plan does not tell which values the source has.
    std::ranges::sort(column.values, {}, &ColumnPlan::Value::value);
    if (!subject.groups_decide() || subject.person) writer.add_taxonomy();
    ++place;
  }
}

}  // namespace roughcut
