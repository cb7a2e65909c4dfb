#include "roughcut/effects/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "roughcut/privacy/withholding.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

using Bin = ColumnDistribution::Bin;

constexpr std::size_t most_nodes_cut = 16;
constexpr std::size_t most_bins_listed = 20;
constexpr std::string_view secret_bin = "(a secret)";

// The values, if they are few; otherwise a few nodes of about one size.
std::vector<Node> coarse_cut(const Taxonomy& taxonomy) {
  std::vector<Node> cut{taxonomy.root()};
  while (true) {
    Code largest = 0;
    for (const Node node : cut) largest = std::max(largest, taxonomy.leaves_under(node));
    std::vector<Node> finer;
    for (const Node node : cut) {
      const bool stays = taxonomy.is_leaf(node) || 2 * taxonomy.leaves_under(node) <= largest;
      const std::span<const Node> parts = stays ? std::span(&node, 1) : taxonomy.children(node);
      finer.insert(finer.end(), parts.begin(), parts.end());
    }
    if (finer == cut || (cut.size() > 2 && finer.size() > most_nodes_cut)) return cut;
    cut = std::move(finer);
  }
}

// Bins come in the order of their first values.
std::vector<Bin> cut_into_bins(const PairedColumn& column, const Pairing& pairing,
                               std::vector<Code>& of_value) {
  const Taxonomy& taxonomy = *column.taxonomy;
  const std::vector<Count> rows = rows_by_value(pairing.source.table, *column.before);
  std::vector<bool> in_cut(taxonomy.size());
  for (const Node node : coarse_cut(taxonomy)) in_cut[node] = true;
  std::vector<Code> of_node(taxonomy.size() + 1, BinnedColumn::no_bin);
  std::vector<Bin> bins;
  for (Code value = 0; value < rows.size(); ++value) {
    Node node = value;
    while (!in_cut[node]) node = taxonomy.parent(node);
    const bool is_secret = pairing.source.is_secret(column.index, value);
    Code& bin = of_node[is_secret ? taxonomy.size() : node];
    if (bin == BinnedColumn::no_bin) {
      bin = static_cast<Code>(bins.size());
      const std::string_view label = taxonomy.label(node);
      bins.push_back({std::string(is_secret ? secret_bin : label.empty() ? "(missing)" : label)});
    }
    of_value.push_back(bin);
    bins[bin].before += rows[value];
  }
  return bins;
}

void find_most_hidden(ColumnDistribution& distribution, Count k) {
  const double usual =
      static_cast<double>(distribution.too_coarse) / static_cast<double>(distribution.rows);
  const double variance = std::max(usual * (1 - usual), 0.01);
  for (const Bin& bin : distribution.bins) {
    const auto rows = static_cast<double>(bin.before);
    const double excess =
        (rows - static_cast<double>(bin.after) - usual * rows) / std::sqrt(rows * variance);
    if (bin.before < k || excess <= std::max(distribution.most_hidden_by, 1.0)) continue;
    distribution.most_hidden = bin;
    distribution.most_hidden_by = excess;
  }
}

void merge_rarest(BinnedColumn& column, std::size_t most) {
  std::vector<Bin>& bins = column.distribution.bins;
  if (bins.size() <= most) return;
  std::vector<Code> order(bins.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Code bin) { return bins[bin].before; });
  const auto last = static_cast<Code>(most - 1);
  std::vector<Code> places(bins.size(), last);
  std::vector<Bin> merged(most);
  for (Code place = 0; place < last; ++place) {
    places[order[place]] = place;
    merged[place].label = bins[order[place]].label;
  }
  merged[last].label = "(other values)";
  for (Code bin = 0; bin < bins.size(); ++bin) {
    merged[places[bin]].before += bins[bin].before;
    merged[places[bin]].after += bins[bin].after;
  }
  bins = std::move(merged);
  for (std::vector<Code>* codes : {&column.of_value, &column.of_label}) {
    for (Code& bin : *codes) bin = bin == BinnedColumn::no_bin ? bin : places[bin];
  }
}

}  // namespace

BinnedColumn binned(const PairedColumn& column, const Pairing& pairing) {
  BinnedColumn result{{.name = column.before->name, .rows = pairing.source.table.total_weight}};
  ColumnDistribution& distribution = result.distribution;
  distribution.bins = cut_into_bins(column, pairing, result.of_value);
  const std::vector<Count> rows = rows_by_value(pairing.release.table, *column.after);
  for (Code label = 0; label < rows.size(); ++label) {
    Code bin = BinnedColumn::no_bin;
    const std::vector<Code>& values = column.meanings[label].values;
    for (const Code value : values) {
      // A secret is never under a label, since it is released as it is.
      if (values.size() > 1 && pairing.source.is_secret(column.index, value)) continue;
      const bool spans_bins = bin != BinnedColumn::no_bin && bin != result.of_value[value];
      bin = spans_bins ? BinnedColumn::no_bin : result.of_value[value];
      if (spans_bins) break;
    }
    result.of_label.push_back(bin);
    (bin == BinnedColumn::no_bin ? distribution.too_coarse : distribution.bins[bin].after) +=
        rows[label];
  }
  // The page goes to whoever signs it, and must name nobody.
  const bool may_name_people = could_name_someone(*column.before);
  // Of a column that shows nothing but its secrets, no value is hidden more than another.
  const bool shows_values = std::ranges::any_of(
      distribution.bins, [](const Bin& bin) { return bin.after > 0 && bin.label != secret_bin; });
  if (!may_name_people && !column.holds_means && shows_values)
    find_most_hidden(distribution, pairing.source.requirements.k);
  merge_rarest(result, may_name_people ? 1 : most_bins_listed);
  return result;
}

}  // namespace roughcut
