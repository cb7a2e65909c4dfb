#include "roughcut/taxonomy/cuts/entropy_cuts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

constexpr Count most_tabled = Count{1} << 22;
// A point that costs this much more than the best is inside the best one's 95% likelihood interval.
constexpr double bits_for_roundness = 2.8;

// Rows with one value and one decision.
struct Entry {
  Code value;
  Code decision;
  Count weight;
};
using Entries = std::span<const Entry>;

std::vector<Entry> entries_by_value(const Table& table, const Target& target,
                                    const Column& column) {
  const std::size_t known = column.present_numbers().size();
  const std::size_t decisions = target.conclusions.size() + 1;
  std::vector<Entry> entries;
  if (column.values * decisions <= table.rows) {
    std::vector<Count> counts(column.values * decisions);
    for (Row row = 0; row < table.rows; ++row) {
      counts[column.codes[row] * decisions + target.decisions[row]] += table.weight(row);
    }
    for (std::size_t cell = 0; cell < known * decisions; ++cell) {
      if (counts[cell] == 0) continue;
      entries.push_back({Code(cell / decisions), Code(cell % decisions), counts[cell]});
    }
    return entries;
  }
  std::vector<Row> next(column.values + 1);
  for (const Code code : column.codes) ++next[code + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  const Row known_rows = next[known];
  entries.resize(table.rows);
  for (Row row = 0; row < table.rows; ++row) {
    const Code code = column.codes[row];
    entries[next[code]++] = {code, target.decisions[row], table.weight(row)};
  }
  entries.resize(known_rows);
  return entries;
}

// Neighbouring values whose rows all have the same decision become one entry, at the first value.
std::vector<Entry> merge_pure_runs(Entries entries) {
  std::vector<Entry> merged;
  merged.reserve(entries.size());
  bool last_pure = false;
  for (std::size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    Entry all{entries[begin].value, entries[begin].decision, 0};
    bool pure = true;
    for (; end < entries.size() && entries[end].value == all.value; ++end) {
      pure &= entries[end].decision == all.decision;
      all.weight += entries[end].weight;
    }
    if (!pure) {
      merged.insert(merged.end(), entries.begin() + begin, entries.begin() + end);
    } else if (last_pure && merged.back().decision == all.decision) {
      merged.back().weight += all.weight;
    } else {
      merged.push_back(all);
    }
    last_pure = pure;
  }
  return merged;
}

class Splitter {
 public:
  Splitter(std::span<const double> n_log_n, std::size_t decisions)
      : n_log_n_(n_log_n), left_(decisions), right_(decisions) {}

  // The rows of a range, and the bits that their decisions take.
  struct Cost {
    Count rows = 0;
    double bits = 0;
    double decisions = 0;

    [[nodiscard]] double model_bits() const { return decisions * bits / double(rows); }
  };

  Cost cost(Entries entries) {
    Cost cost = tally(entries);
    for (const Code decision : present_) right_[decision] = 0;
    return cost;
  }

  // How many entries go to the left of the best split; 0 if no split is worth its description.
  std::size_t split(Entries entries) {
    const Cost whole = tally(entries);
    const std::size_t at = least_entropy(entries, whole);
    for (const Code decision : present_) left_[decision] = right_[decision] = 0;
    if (at == 0) return 0;
    const Cost left = cost(entries.first(at));
    const Cost right = cost(entries.subspan(at));
    // log2(3^k - 2), in a form that does not overflow.
    const double choices =
        whole.decisions * std::log2(3.0) + std::log2(1 - 2 * std::pow(3.0, -whole.decisions));
    const double description = std::log2(double(whole.rows - 1)) + choices - whole.model_bits() +
                               left.model_bits() + right.model_bits();
    return whole.bits - left.bits - right.bits > description ? at : 0;
  }

 private:
  [[nodiscard]] double n_log_n(Count n) const {
    return n < std::ssize(n_log_n_) ? n_log_n_[n] : double(n) * std::log2(double(n));
  }

  // Leaves the decisions' counts in `right_`.
  Cost tally(Entries entries) {
    present_.clear();
    for (const Entry& entry : entries) {
      if (right_[entry.decision] == 0) present_.push_back(entry.decision);
      right_[entry.decision] += entry.weight;
    }
    Cost cost{.decisions = double(present_.size())};
    std::ranges::sort(present_);  // The sum's last digits must not depend on the rows' order.
    for (const Code decision : present_) {
      cost.rows += right_[decision];
      cost.bits -= n_log_n(right_[decision]);
    }
    cost.bits += n_log_n(cost.rows);
    return cost;
  }

  std::size_t least_entropy(Entries entries, const Cost& whole) {
    const double rounding_error = 1e-12 * n_log_n(whole.rows);
    double within = n_log_n(whole.rows) - whole.bits;
    double least = whole.bits;
    std::size_t best = 0;
    Count left_rows = 0;
    for (std::size_t at = 1; at < entries.size(); ++at) {
      const auto [value, decision, weight] = entries[at - 1];
      Count& left = left_[decision];
      Count& right = right_[decision];
      within += n_log_n(left + weight) - n_log_n(left) + n_log_n(right - weight) - n_log_n(right);
      left += weight;
      right -= weight;
      left_rows += weight;
      if (entries[at].value == value) continue;
      const double bits = n_log_n(left_rows) + n_log_n(whole.rows - left_rows) - within;
      if (bits < least - rounding_error) {
        least = bits;
        best = at;
      }
    }
    return best;
  }

  std::span<const double> n_log_n_;
  std::vector<Count> left_;
  std::vector<Count> right_;
  std::vector<Code> present_;
};

// The first value to the right of each split, in order.
std::vector<Code> split_values(Entries entries, Splitter& splitter, Job& job) {
  std::vector<Code> values;
  for (std::vector<Entries> ranges{entries}; !ranges.empty();) {
    job.check();
    const Entries range = ranges.back();
    ranges.pop_back();
    if (const std::size_t at = splitter.split(range); at > 0) {
      values.push_back(range[at].value);
      ranges.push_back(range.first(at));
      ranges.push_back(range.subspan(at));
    }
  }
  std::ranges::sort(values);
  return values;
}

}  // namespace

EntropyCuts::EntropyCuts(const Table& table, const Target& target)
    : table_(table), target_(target), n_log_n_(std::min(table.total_weight, most_tabled) + 1) {
  for (std::size_t n = 2; n < n_log_n_.size(); ++n) n_log_n_[n] = double(n) * std::log2(double(n));
}

std::vector<double> EntropyCuts::points(const Column& column, Job& job) const {
  const std::span<const double> numbers = column.present_numbers();
  const std::vector<Entry> entries = entries_by_value(table_, target_, column);
  Splitter splitter(n_log_n_, target_.conclusions.size() + 1);
  std::vector<Code> splits = split_values(merge_pure_runs(entries), splitter, job);
  splits.push_back(static_cast<Code>(numbers.size()));

  const auto bits_between = [&](Code begin, Code end) {
    const auto first = [&](Code value) {
      return std::ranges::lower_bound(entries, value, {}, &Entry::value);
    };
    return splitter.cost({first(begin), first(end)}).bits;
  };
  std::vector<double> points;
  Code previous = 0;
  for (std::size_t index = 0; index + 1 < splits.size(); ++index) {
    const Code next = splits[index + 1];
    const auto bits_at = [&](Code at) {
      return bits_between(previous, at) + bits_between(at, next);
    };
    const double allowed = bits_at(splits[index]) + bits_for_roundness;
    points.push_back(round_point(column, splits[index], [&](Code at) {
      return at > previous && at < next && bits_at(at) <= allowed;
    }));
    previous = numbers_below(numbers, points.back());
  }
  return points;
}

}  // namespace roughcut
