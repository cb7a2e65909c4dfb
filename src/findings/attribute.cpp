#include "roughcut/findings/attribute.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "roughcut/rules/definitions.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

using Form = Selector::Form;
using Shape = Attribute::Shape;

constexpr double fewest_to_name_a_value = 3;

double ways_to_choose(double among, std::size_t chosen) {
  double ways = 1;
  for (std::size_t at = 0; at < chosen; ++at) ways *= (among - double(at)) / double(at + 1);
  return ways;
}

// Each of these two returns the bin of each code.
std::vector<std::uint32_t> add_ordered_bins(Attribute& attribute, const Column& column,
                                            std::span<const double> copies) {
  attribute.shape = Shape::ordered;
  attribute.cut_points = round_cut_points(column, copies);
  attribute.codes = {0};
  for (const CutPoint& point : attribute.cut_points) {
    attribute.codes.push_back(numbers_below(column.present_numbers(), point.at));
  }
  attribute.known = static_cast<std::uint32_t>(attribute.codes.size());
  std::vector<std::uint32_t> bins(column.values);
  for (Code code = 0, bin = 0; code < column.values; ++code) {
    while (bin + 1 < attribute.known && code >= attribute.codes[bin + 1]) ++bin;
    bins[code] = bin;
  }
  return bins;
}

std::vector<std::uint32_t> add_nominal_bins(Attribute& attribute, const Column& column,
                                            std::span<const double> copies,
                                            const std::optional<Taxonomy>& taxonomy) {
  for (Code code = 0; code < column.values; ++code) {
    const bool named = taxonomy || copies[code] >= fewest_to_name_a_value;
    if (named && code != column.missing) attribute.codes.push_back(code);
  }
  attribute.known = static_cast<std::uint32_t>(attribute.codes.size());
  std::vector<std::uint32_t> bins(column.values, attribute.rare_bin());
  for (std::uint32_t bin = 0; bin < attribute.known; ++bin) bins[attribute.codes[bin]] = bin;
  if (!taxonomy) return bins;

  std::vector<std::vector<std::uint32_t>> under(taxonomy->size());
  for (Node node = 0; node < taxonomy->root(); ++node) {
    if (taxonomy->is_leaf(node) && node != column.missing) under[node] = {bins[node]};
    std::ranges::copy(under[node], std::back_inserter(under[taxonomy->parent(node)]));
    const bool holds_missing = column.missing && taxonomy->at_or_under(*column.missing, node);
    if (under[node].size() > 1 && under[node].size() < attribute.known && !holds_missing) {
      attribute.nodes.push_back({node, under[node]});
    }
  }
  return bins;
}

Attribute attribute_of_column(const Cases& cases, std::size_t index, const RowSet& rows) {
  const Column& column = cases.table.columns[index];
  std::vector<double> copies(column.values);
  rows.for_each([&](Row row) { copies[column.codes[row]] += cases.copies(row); });
  const bool has_order = (column.kind == Kind::number || column.kind == Kind::date) &&
                         !cases.table.nominal[index] && !cases.taxonomies[index];
  Attribute attribute{.column = index};
  std::vector<std::uint32_t> bins =
      has_order && column.present_numbers().size() > 2
          ? add_ordered_bins(attribute, column, copies)
          : add_nominal_bins(attribute, column, copies, cases.taxonomies[index]);
  if (column.missing) bins[*column.missing] = attribute.missing_bin();
  attribute.rows.resize(attribute.bins());
  rows.for_each([&](Row row) { attribute.rows[bins[column.codes[row]]].push_back(row); });
  for (std::vector<Row>& list : attribute.rows) list.shrink_to_fit();
  return attribute;
}

Condition range_condition(const Selector& selector, const Attribute& attribute,
                          const Column& column) {
  const std::uint32_t first = selector.members[0];
  const std::uint32_t end = selector.members[1];
  const Code lowest = attribute.codes[first];
  const Code past = end < attribute.known ? attribute.codes[end] : column.present_numbers().size();
  // `children = 0` is plainer than `children < 1`.
  constexpr std::size_t few_values = 12;
  if (past == lowest + 1 && column.kind == Kind::number &&
      (column.values <= few_values || column.numbers[lowest] == 0)) {
    return Condition::equals(column.name, column.label(lowest));
  }
  Range range{.kind = column.kind};
  if (first > 0) range.low = attribute.cut_points[first - 1].at;
  if (end < attribute.known) range.high = attribute.cut_points[end - 1].at;
  return Condition::within(column.name, range);
}

}  // namespace

std::vector<bool> Attribute::taken_by(const Selector& selector) const {
  std::vector<bool> taken(bins());
  const auto& members = selector.members;
  if (selector.form == Form::missing) taken[missing_bin()] = true;
  if (selector.form == Form::range) {
    std::fill(taken.begin() + members[0], taken.begin() + members[1], true);
  }
  if (selector.form == Form::values || selector.form == Form::node) {
    const std::span<const std::uint32_t> named =
        selector.form == Form::node ? nodes[members[0]].bins : selector.values();
    for (const std::uint32_t bin : named) taken[bin] = true;
  }
  if (selector.negated) {
    taken.flip();
    taken[missing_bin()] = false;
  }
  return taken;
}

double Attribute::prior(const Selector& selector) const {
  if (shape == Shape::item) return 1;
  if (selector.form == Form::missing) return 0.025;
  if (selector.form == Form::range) {
    const std::uint32_t first = selector.members[0];
    const std::uint32_t end = selector.members[1];
    if (first == 0 || end == known) return 0.425 * cut_points[(first == 0 ? end : first) - 1].prior;
    return 0.2 * cut_points[first - 1].prior * cut_points[end - 1].prior;
  }
  if (is_flag()) return 0.475;
  if (selector.form == Form::node) return (selector.negated ? 0.15 : 0.3) / double(nodes.size());
  // By the number of values that are named.
  constexpr std::array<double, Selector::most_values> listed{0.55, 0.09, 0.03, 0.015};
  constexpr std::array<double, Selector::most_values> excluded{0.2, 0.045, 0.015, 0.005};
  return (selector.negated ? excluded : listed)[selector.size - 1] * (nodes.empty() ? 1 : 0.5) /
         ways_to_choose(known, selector.size);
}

std::optional<Selector> Attribute::opposite(Selector selector) const {
  if (shape == Shape::item) return std::nullopt;
  auto& members = selector.members;
  if (selector.form == Form::range) {
    if (members[0] > 0 && members[1] < known) return std::nullopt;
    members = members[0] == 0 ? decltype(selector.members){members[1], known}
                              : decltype(selector.members){0, members[0]};
  } else if (selector.form == Form::values && is_flag()) {
    members[0] = 1 - members[0];
  } else {
    selector.negated = !selector.negated;
  }
  return selector;
}

std::vector<Attribute> column_attributes(const Cases& cases, std::span<const std::size_t> columns,
                                         const RowSet& rows, Job& job) {
  job.require_memory(columns.size() * cases.size * sizeof(Row));
  std::vector<Attribute> attributes(columns.size());
  job.parallel_for(columns.size(), [&](std::size_t at, std::size_t /*worker*/) {
    job.check();
    attributes[at] = attribute_of_column(cases, columns[at], rows);
  });
  std::erase_if(attributes, [](const Attribute& attribute) {
    return std::ranges::count_if(attribute.rows, [](const auto& bin) { return !bin.empty(); }) < 2;
  });
  return attributes;
}

std::vector<Attribute> item_attributes(const Cases& cases, const std::vector<bool>& set_aside) {
  const std::optional<Taxonomy>& taxonomy = cases.taxonomies[0];
  std::vector<std::vector<Row>> lists = baskets_of_items(*cases.baskets);
  if (taxonomy) lists.resize(taxonomy->size());
  std::vector<Attribute> attributes;
  for (Node node = 0; node < (taxonomy ? taxonomy->root() : lists.size()); ++node) {
    std::vector<Row>& baskets = lists[node];
    if (node < set_aside.size() && set_aside[node]) continue;
    std::ranges::sort(baskets);
    baskets.erase(std::ranges::unique(baskets).begin(), baskets.end());
    if (taxonomy) std::ranges::copy(baskets, std::back_inserter(lists[taxonomy->parent(node)]));
    double copies = 0;
    for (const Row basket : baskets) copies += cases.copies(basket);
    if (copies < fewest_observations) continue;
    attributes.push_back({.shape = Shape::item, .known = 1, .codes = {node}});
    attributes.back().rows = {std::move(baskets), {}, {}};
  }
  return attributes;
}

Condition condition_of(const Selector& selector, const Attribute& attribute, const Cases& cases,
                       RuleSet& rules) {
  const Column& column =
      cases.baskets ? cases.baskets->items : cases.table.columns[attribute.column];
  const std::optional<Taxonomy>& taxonomy = cases.taxonomies[attribute.column];
  if (selector.form == Form::range) return range_condition(selector, attribute, column);
  Condition condition{.column = cases.baskets ? "" : column.name, .negated = selector.negated};
  const auto add = [&](Node node) {
    if (node < column.values) {
      condition.values.push_back(column.label(node));
      condition.exactly |= taxonomy && taxonomy->is_inner_label(node);
    } else {
      condition.values.emplace_back(taxonomy->label(node));
      define_node(rules, condition.column, *taxonomy, node);
    }
  };
  if (selector.form == Form::missing) {
    condition.form = Condition::Form::missing;
  } else if (selector.form == Form::node) {
    add(attribute.nodes[selector.members[0]].node);
  } else {
    for (const std::uint32_t bin : selector.values()) add(attribute.codes[bin]);
  }
  return condition;
}

}  // namespace roughcut
