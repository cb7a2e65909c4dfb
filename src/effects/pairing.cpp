#include "roughcut/effects/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "roughcut/table/each_column.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/value_profile.hpp"
#include "roughcut/taxonomy/label_extent.hpp"

namespace roughcut {
namespace {

// Other tools write a group of one number as `[20, 20]`, which is no band.
std::optional<Extent> interval_in_release(std::string_view label) {
  const std::size_t comma = label.find(',');
  if (label.starts_with('[') && label.ends_with(']') && comma != std::string_view::npos) {
    const auto low = parse_number(trimmed(label.substr(1, comma - 1)));
    const auto high = parse_number(trimmed(label.substr(comma + 1, label.size() - comma - 2)));
    if (low && low == high)
      return Extent{*low, std::nextafter(*low, std::numeric_limits<double>::infinity())};
  }
  return interval_of_label(label);
}

class LabelReader {
 public:
  LabelReader(const Column& source, const Taxonomy* taxonomy)
      : source_(source), taxonomy_(taxonomy) {}

  LabelMeaning read(const std::string& label) {
    if (label == root_label) return {.is_any = true};
    LabelMeaning meaning;
    std::vector<Code>& values = meaning.values;
    const std::optional<Node> node =
        taxonomy_ != nullptr ? taxonomy_->find_inner(label) : std::nullopt;
    if (node) {
      values = taxonomy_->values_under(*node);
    } else if (const std::optional<Code> value = source_.find(label)) {
      values = {*value};
    } else if (label.starts_with('{') && label.ends_with('}')) {
      add_listed(std::string_view(label).substr(1, label.size() - 2), values);
    } else if (label.ends_with('*')) {
      const std::string prefix = label.substr(0, label.find('*'));
      meaning.is_any = prefix.empty();
      if (!meaning.is_any) add_prefixed(prefix, values);
    } else if (const std::optional<Extent> extent = interval_in_release(label)) {
      const std::span<const double> numbers = source_.present_numbers();
      for (auto at = std::ranges::lower_bound(numbers, extent->from);
           at != numbers.end() && (*at < extent->below || std::isinf(extent->below)); ++at)
        values.push_back(static_cast<Code>(at - numbers.begin()));
    }
    std::ranges::sort(values);
    return meaning;
  }

  [[nodiscard]] Code nearest(double number) const {
    const std::span<const double> numbers = source_.present_numbers();
    auto at = std::ranges::lower_bound(numbers, number);
    if (at == numbers.end() || (at != numbers.begin() && number - at[-1] < *at - number)) --at;
    return static_cast<Code>(at - numbers.begin());
  }

 private:
  void add_prefixed(const std::string& prefix, std::vector<Code>& values) {
    for (auto code = static_cast<Code>(by_label_.size()); code < source_.values; ++code)
      by_label_.emplace(source_.label(code), code);
    for (auto at = by_label_.lower_bound(prefix);
         at != by_label_.end() && at->first.starts_with(prefix); ++at)
      values.push_back(at->second);
  }

  void add_listed(std::string_view list, std::vector<Code>& values) const {
    for (std::size_t start = 0; start < list.size();) {
      const std::size_t end = std::min(list.find(',', start), list.size());
      if (const auto value = source_.find(trimmed(list.substr(start, end - start))))
        values.push_back(*value);
      start = end + 1;
    }
  }

  const Column& source_;
  const Taxonomy* taxonomy_;
  std::multimap<std::string, Code> by_label_;  // Filled for the first prefix.
};

void read_meanings(PairedColumn& column, const Pairing& pairing) {
  const Column& before = *column.before;
  const Column& after = *column.after;
  LabelReader reader(before, column.taxonomy);
  for (Code value = 0; value < after.values; ++value)
    column.meanings.push_back(reader.read(after.label(value)));
  if (column.taxonomy == nullptr) return;

  const std::vector<Count> had = rows_by_value(pairing.source.table, before);
  const std::vector<Count> has = rows_by_value(pairing.release.table, after);
  // Some tools blank a cell to hide it.
  if (after.missing && has[*after.missing] > (before.missing ? had[*before.missing] : 0))
    column.meanings[*after.missing] = {.is_any = true};
  // No generalization shows a number more often than its source has it.
  const std::span<const double> numbers = after.present_numbers();
  if (before.present_numbers().empty() || before.kind != after.kind) return;
  for (Code value = 0; value < numbers.size(); ++value) {
    const std::vector<Code>& values = column.meanings[value].values;
    column.holds_means |= values.empty() || (values.size() == 1 && has[value] > had[values[0]]);
  }
  for (Code value = 0; column.holds_means && value < numbers.size(); ++value)
    column.meanings[value].values = {reader.nearest(numbers[value])};
}

}  // namespace

Recorded::Recorded(const Subject& subject, std::size_t secret) : rows_(subject.marked_rows()) {
  for (const MarkBound& bound : subject.requirements.bounds) {
    if (bound.secret == secret && bound.among != everyone) among_ = bound.among;
  }
}

bool Recorded::operator()(Row row) const {
  return among_ == everyone || std::ranges::binary_search(rows_.marks(row), among_);
}

std::vector<Count> recorded_rows_by_conclusion(const Subject& subject, std::size_t secret) {
  const Target& target = subject.secrets[secret].target;
  const Recorded recorded(subject, secret);
  std::vector<Count> rows(target.conclusions.size() + 1);
  for (Row row = 0; row < subject.table.rows; ++row)
    rows[target.decisions[row]] += recorded(row) ? subject.table.weight(row) : 0;
  rows.pop_back();
  return rows;
}

Pairing pair_columns(const Subject& source, const Subject& release, Job& job) {
  Pairing pairing{source, release};
  Strings names;
  std::map<std::string_view, std::size_t> places;
  for (const Column& column : release.table.columns) {
    places.emplace(column.name, names.size());
    names.push_back(column.name);
  }
  for (std::size_t index = 0; index < source.table.columns.size(); ++index) {
    const Column& before = source.source_column(index);
    const std::optional<std::size_t> place =
        places.contains(before.name) ? places.at(before.name) : find_name(before.name, names);
    if (!place || index == source.person || index == source.sampling_weight) continue;
    const bool is_known = std::ranges::binary_search(source.known, index);
    (is_known ? pairing.known : pairing.as_is)
        .push_back({index, &before, &release.source_column(*place),
                    is_known ? &source.taxonomies[index].value() : nullptr});
  }
  for (std::vector<PairedColumn>* columns : {&pairing.known, &pairing.as_is}) {
    for_each_column(columns->size(), source.table.rows, job,
                    [&](std::size_t place) { read_meanings((*columns)[place], pairing); });
  }
  return pairing;
}

}  // namespace roughcut
