#include "roughcut/model/learners/attributes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "roughcut/model/learners/tuning.hpp"
#include "roughcut/model/training_rows.hpp"
#include "roughcut/table/value_profile.hpp"
#include "roughcut/taxonomy/cuts/entropy_cuts.hpp"
#include "roughcut/taxonomy/cuts/even_cuts.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut::learners {
namespace {

constexpr double few_values = 8;
constexpr std::size_t most_attributes_of_a_form = 4;
constexpr Count fewest_rows_among_many_values = 4;

// The rows of each known value.
std::vector<Count> known_counts(const Table& table, const Column& column) {
  std::vector<Count> counts = rows_by_value(table, column);
  counts.resize(column.present_values());
  return counts;
}

// The commonest of the places from `first` on, in groups that each fit an attribute.
std::vector<std::vector<Code>> commonest(const std::vector<Count>& counts, Code first) {
  const bool all_fit = counts.size() - first <= most_bins;
  std::vector<Code> places;
  for (Code place = first; place < counts.size(); ++place) {
    if (all_fit || counts[place] >= fewest_rows_among_many_values) places.push_back(place);
  }
  std::ranges::stable_sort(places, std::greater{}, [&](Code place) { return counts[place]; });
  places.resize(std::min(places.size(), most_attributes_of_a_form * most_bins));
  std::vector<std::vector<Code>> groups((places.size() + most_bins - 1) / most_bins);
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    groups[rank / most_bins].push_back(places[rank]);
  }
  for (auto& group : groups) std::ranges::sort(group);
  return groups;
}

// Entropy finds the sharp bounds, and quantiles those that matter only beside another column.
std::vector<double> candidate_bounds(const Table& table, const Column& column,
                                     const EntropyCuts& entropy, Job& job) {
  const std::span<const double> numbers = column.present_numbers();
  const auto quantiles = static_cast<Count>(
      std::clamp(tuning::bounds::quantiles_per_root_row * std::sqrt(double(table.total_weight)),
                 tuning::bounds::fewest_quantiles, tuning::bounds::most_quantiles));
  std::vector<double> bounds;
  if (std::ssize(numbers) <= quantiles) {
    for (Code below = 1; below < numbers.size(); ++below) {
      bounds.push_back(round_point(column, below, [=](Code at) { return at == below; }));
    }
    return bounds;
  }
  const std::vector<double> sharp = entropy.points(column, job);
  const std::size_t kept = std::min(sharp.size(), tuning::bounds::most_entropy_points);
  for (std::size_t at = 0; at < kept; ++at) bounds.push_back(sharp[at * sharp.size() / kept]);
  std::ranges::copy(
      quantile_points(table, column, quantiles, tuning::bounds::share_moved_for_roundness),
      std::back_inserter(bounds));
  return bounds;
}

Attribute range_attribute(const Column& column, std::vector<double> bounds) {
  const std::span<const double> numbers = column.present_numbers();
  std::ranges::sort(bounds);
  Attribute attribute{.form = Attribute::Form::ranges};
  attribute.bin_of_code.assign(column.values, no_bin);
  Code begin = 0;
  const auto fill_bin = [&](Code end) {
    std::fill_n(attribute.bin_of_code.begin() + begin, end - begin, Bin(attribute.bins++));
    begin = end;
  };
  for (const double bound : bounds) {
    const Code end = numbers_below(numbers, bound);
    if (end == begin || !std::isfinite(bound)) continue;
    attribute.bounds.push_back(bound);
    fill_bin(end);
  }
  fill_bin(column.present_values());
  return attribute;
}

void add_value_attributes(const Table& table, const Column& column, Attributes& attributes) {
  for (const std::vector<Code>& codes : commonest(known_counts(table, column), 0)) {
    Attribute attribute{
        .complete = codes.size() == column.present_values(),
        .doublings = std::max(0.0, std::log2(column.present_values() / few_values))};
    attribute.bin_of_code.assign(column.values, no_bin);
    for (const Code code : codes) attribute.bin_of_code[code] = Bin(attribute.bins++);
    attributes.push_back(std::move(attribute));
  }
}

// A node's bin holds the values under it that are under no lower node of the same attribute.
void add_node_attributes(const Table& table, const Column& column, const Taxonomy& taxonomy,
                         Attributes& attributes) {
  std::vector<Count> counts = known_counts(table, column);
  counts.resize(taxonomy.size());
  for (Node node = 0; node < taxonomy.root(); ++node) counts[taxonomy.parent(node)] += counts[node];
  const Count known_rows = counts.back();
  counts.pop_back();
  for (const std::vector<Node>& nodes : commonest(counts, taxonomy.leaves())) {
    Attribute attribute{.form = Attribute::Form::nodes};
    std::vector<Bin> bin_of_node(taxonomy.size(), no_bin);
    for (const Node node : nodes) {
      if (counts[node] == 0 || counts[node] == known_rows) continue;
      bin_of_node[node] = Bin(attribute.bins++);
      Attribute::Group group{Bins{1} << bin_of_node[node], node};
      for (const Attribute::Group& lower : attribute.groups) {
        if (taxonomy.at_or_under(lower.node, node)) group.bins |= lower.bins;
      }
      attribute.groups.push_back(group);
    }
    for (Node node = taxonomy.root(); node-- > 0;) {
      if (bin_of_node[node] == no_bin) bin_of_node[node] = bin_of_node[taxonomy.parent(node)];
    }
    attribute.bin_of_code.assign(column.values, no_bin);
    std::copy_n(bin_of_node.begin(), column.present_values(), attribute.bin_of_code.begin());
    if (attribute.bins > 0) attributes.push_back(std::move(attribute));
  }
}

// A flag reads better as `x = 1` than as `x >= 1`.
bool is_ordered(const Training& training, std::size_t index) {
  const Column& column = training.table.columns[index];
  if (column.kind == Kind::text || column.kind == Kind::boolean || column.present_values() < 2)
    return false;
  if (training.table.nominal[index] && training.direction(index) == 0) return false;
  return column.present_values() > 2 || column.numbers[0] != 0 || column.numbers[1] != 1;
}

}  // namespace

std::size_t bins_in(const Attributes& attributes) {
  std::size_t bins = 0;
  for (const Attribute& attribute : attributes) bins += attribute.bins;
  return bins;
}

double price_of_luck(const Attributes& attributes, double price_per_log_bins) {
  const double width = std::max(1.0, double(attributes.size()) / tuning::wide::attributes);
  return price_per_log_bins * std::log(double(bins_in(attributes) + 2)) +
         tuning::wide::price_per_log_attributes * std::log(width);
}

Attributes find_attributes(const Training& training, Job& job) {
  const Table& table = training.table;
  const Target target{.conclusions = std::vector<Target::Conclusion>(training.target.values),
                      .decisions = training.target.codes};
  const EntropyCuts entropy(table, target);
  std::vector<Attributes> of_column(table.columns.size());
  job.parallel_for(table.columns.size(), [&](std::size_t index, std::size_t) {
    job.check();
    const Column& column = table.columns[index];
    if (column.values < 2 || is_left_out(table, training.taxonomies, index)) return;
    Attributes& found = of_column[index];
    if (const auto& taxonomy = training.taxonomies[index];
        taxonomy && training.direction(index) == 0) {
      add_node_attributes(table, column, *taxonomy, found);
    }
    if (is_ordered(training, index)) {
      found.push_back(range_attribute(column, candidate_bounds(table, column, entropy, job)));
    } else {
      add_value_attributes(table, column, found);
    }
    for (Attribute& attribute : found) {
      attribute.column = static_cast<std::uint32_t>(index);
      attribute.direction = training.direction(index);
    }
  });
  Attributes attributes;
  for (Attributes& found : of_column) std::ranges::move(found, std::back_inserter(attributes));
  return attributes;
}

Check check_of(const Attribute& attribute, Bins bins, const Training& training) {
  Check check{.feature = attribute.column};
  if (attribute.form == Attribute::Form::ranges) {
    const auto first = static_cast<std::size_t>(std::countr_zero(bins));
    const auto end = static_cast<std::size_t>(std::bit_width(bins));
    if (first > 0) check.low = attribute.bounds[first - 1];
    if (end < attribute.bins) check.high = attribute.bounds[end - 1];
    return check;
  }
  for (Code code = 0; code < attribute.bin_of_code.size(); ++code) {
    const Bin bin = attribute.bin_of_code[code];
    if (bin != no_bin && (bins >> bin & 1) != 0) check.values.push_back(code);
  }
  const auto group = std::ranges::find(attribute.groups, bins, &Attribute::Group::bins);
  if (group != attribute.groups.end()) {
    check.node = training.taxonomies[attribute.column]->label(group->node);
  }
  return check;
}

}  // namespace roughcut::learners
