#include "roughcut/privacy/planning.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/privacy/mistakes/other_writing.hpp"
#include "roughcut/privacy/policy_columns.hpp"
#include "roughcut/privacy/secret_plans.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

using Role = ColumnPlan::Role;

class ColumnRules {
 public:
  ColumnRules(ColumnPlan& plan, const PricedColumn& priced, const std::vector<Node>& risen,
              bool are_items)
      : are_items_(are_items),
        plan_(plan),
        priced_(priced),
        column_(*priced.column),
        taxonomy_(*priced.taxonomy),
        risen_(risen),
        released_(taxonomy_.size()) {}

  void add_source_values() {
    plan_.missing = root_label;
    std::vector<bool> has_extent(taxonomy_.size());
    for (Code value = 0; value < column_.values; ++value) {
      // Secrets have no cells, and stay as they are.
      if (priced_.cells[value] == 0 && !are_items_) continue;
      const Node node = priced_.cells[value] == 0 ? value : risen_[value];
      if (node == taxonomy_.root()) continue;
      released_[node] = true;
      if (value == column_.missing) {
        plan_.missing = node == value ? std::nullopt : std::optional(label(node));
      } else if (node == value || priced_.extents.empty() ||
                 !is_in_extent(column_, value, priced_.extents[node])) {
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

  void add_extent(Node node) {
    const Extent& extent = priced_.extents[node];
    for (const std::string& prefix : extent.prefixes)
      plan_.prefixes.push_back({prefix, label(node)});
    if (!extent.prefixes.empty()) return;
    if (!extent.prefix.empty()) return plan_.prefixes.push_back({extent.prefix, label(node)});
    // Among whole numbers, the interval from 10 below 20 is labelled `10 to 19`, and that would not
    // be true of 19.5.
    if (!whole_numbers_) {
      whole_numbers_ =
          column_.kind == Kind::number && std::ranges::none_of(column_.numbers, is_fraction);
    }
    const double below =
        *whole_numbers_ ? std::nextafter(std::ceil(extent.below) - 1, extent.below) : extent.below;
    plan_.ranges.push_back({extent.from, below, label(node)});
  }

  bool are_items_;
  ColumnPlan& plan_;
  const PricedColumn& priced_;
  const Column& column_;
  const Taxonomy& taxonomy_;
  const std::vector<Node>& risen_;
  std::vector<bool> released_;
  std::optional<bool> whole_numbers_;
};

}  // namespace

std::span<const Hierarchy::Line> given_lines(const Dataset& data, const Subject& subject,
                                             const Column& column) {
  const auto& named = data.hierarchies.named;
  const Hierarchy* hierarchy = subject.baskets && !named.empty()
                                   ? &named.begin()->second
                                   : given_hierarchy(data, column.name);
  return hierarchy != nullptr ? hierarchy->lines : std::span<const Hierarchy::Line>();
}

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

bool is_in_extent(const Column& column, Code value, const Extent& extent) {
  if (!extent.prefixes.empty()) {
    const std::string label = column.label(value);
    return std::ranges::any_of(extent.prefixes,
                               [&](auto& each) { return label.starts_with(each); });
  }
  if (!extent.prefix.empty()) return column.label(value).starts_with(extent.prefix);
  return !column.numbers.empty() && std::isfinite(extent.from) && std::isfinite(extent.below) &&
         extent.from <= column.numbers[value] && column.numbers[value] < extent.below;
}

Plan outline_plan(const Dataset& data, const Subject& subject, const AuditOptions& options) {
  const auto spelled = [&](const std::string& name) {
    return data.sheet.columns[data.sheet.column_index(name, "--ignore")].name;
  };
  const TableOptions table = settled_options(options, data.sheet).table;
  Plan plan{.policy = subject.policy,
            .secrets = plan_secrets(data, subject),
            .describing = describing_columns(subject, options),
            .weight = table.weight.empty() ? "" : spelled(table.weight),
            .missing = table.cells.missing,
            .baskets = subject.baskets.has_value()};
  for (const std::string& name : table.ignore) plan.ignored.push_back(spelled(name));
  for (const std::string& name : options.baskets.by) plan.baskets_by.push_back(spelled(name));

  if (subject.baskets) plan.columns.push_back({subject.column(0).name, subject.column(0).kind});
  for (std::size_t index = 0; index < subject.table.columns.size(); ++index) {
    if (index == subject.person) continue;
    const Role role = std::ranges::binary_search(subject.known, index) ? Role::known
                      : index == subject.sampling_weight               ? Role::sampling_weight
                      : subject.holds_secret(index)                    ? Role::target
                                                                       : Role::kept;
    plan.columns.push_back({subject.column(index).name, subject.column(index).kind, role});
    plan.columns.back().conventions = conventions_of(subject.column(index));
    note_writing(plan.columns.back(), subject.source_column(index));
  }
  plan.gather_target_values();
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
    ColumnRules writer(column, priced, cut[place], plan.baskets);
    writer.add_source_values();
    writer.add_unused_lines(given_lines(data, subject, *priced.column));
    // In one order, so that the plan does not tell which values the source has.
    std::ranges::sort(column.values, {}, &ColumnPlan::Value::value);
    if (!subject.groups_decide()) writer.add_taxonomy();
    ++place;
  }
}

}  // namespace roughcut
