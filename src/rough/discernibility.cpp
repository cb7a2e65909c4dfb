#include "roughcut/rough/discernibility.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

constexpr std::uint64_t pairs_per_row = 12;
constexpr std::uint64_t pairs_of_small_table = 250'000;
constexpr std::uint64_t steps_per_split_row = 8;
// In a wide table nearly every pair gives a minimal entry, and keeping them minimal takes time
// that grows with their square. Past this many at once, fewer pairs are compared at a time.
constexpr std::size_t most_new_entries = 4096;

// Compares the pairs of rows in some groups, and keeps the entries that are news.
class PairScan {
 public:
  PairScan(const SlicedRows& sliced, const MinimalSets& known, std::size_t width,
           std::uint64_t pairs)
      : news(width),
        sliced_(sliced),
        known_(known),
        entry_(sliced.words()),
        seen_(std::bit_ceil(std::clamp<std::uint64_t>(pairs / 8, 2, 1 << 15))),
        shift_(64 - std::countr_zero(seen_.size())) {}

  void compare(const Undiscerned& conflicts, std::size_t first, std::size_t last, Job& job) {
    const std::size_t stride = sliced_.stride();
    std::vector<std::uint64_t> copies;
    for (std::size_t index = first; index < last; ++index) {
      const std::span<const Row> group = conflicts[index];
      if (const std::size_t ahead = index + 4; ahead < last) {
        for (const Row row : conflicts[ahead]) {
          __builtin_prefetch(sliced_[row]);
          __builtin_prefetch(sliced_[row] + stride - 1);
        }
      }
      copies.resize(std::max(copies.size(), group.size() * stride));
      for (std::size_t at = 0; at < group.size(); ++at) {
        const std::uint64_t* row = sliced_[group[at]];
        for (std::size_t word = 0; word < stride; ++word) copies[at * stride + word] = row[word];
      }
      for (std::size_t begin = conflicts.run_end(group, 0), end = 0; begin < group.size();
           begin = end) {
        end = conflicts.run_end(group, begin);
        for (std::size_t at = begin; at < end && !overflowed(); ++at) {
          compare(&copies[at * stride], copies.data(), begin);
          if (work >= next_check_) check(job);
        }
      }
    }
  }

  [[nodiscard]] bool overflowed() const { return news.size() > most_new_entries; }

  MinimalSets news;
  std::uint64_t work = 0;

 private:
  void check(Job& job) {
    job.check();
    next_check_ = work + 1'000'000;
  }

  void compare(const std::uint64_t* row, const std::uint64_t* others, std::size_t count) {
    const std::size_t stride = sliced_.stride();
    work += count * stride / 2;
    for (; count > 0; --count, others += stride) {
      std::uint64_t any = sliced_.difference(row, others, 0);
      // Most entries come again and again, so those of one word are remembered.
      if (entry_.size() == 1) {
        std::uint64_t& seen = seen_[any * 0x9E3779B97F4A7C15 >> shift_];
        if (seen == any) continue;
        seen = any;
      }
      entry_[0] = any;
      for (std::size_t word = 1; word < entry_.size(); ++word) {
        any |= entry_[word] = sliced_.difference(row, others, word);
      }
      if (any != 0 && !known_.has_subset_of(entry_, work)) news.add(entry_, work);
      if (overflowed()) return;
    }
  }

  const SlicedRows& sliced_;
  const MinimalSets& known_;
  ColumnSet entry_;
  std::vector<std::uint64_t> seen_;
  int shift_;
  std::uint64_t next_check_ = 0;
};

// -log2 of the chance that two rows agree on the column, from a sample of them.
double bits_told(std::span<const Code> codes) {
  constexpr std::size_t samples = 2000;
  std::size_t agree = 1;
  std::minstd_rand random;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const Code code = codes[random() % codes.size()];
    agree += code == codes[random() % codes.size()];
  }
  return std::log2(double(samples + 1) / double(agree));
}

}  // namespace

Discernibility::Discernibility(const DecisionTable& table, const Columns& core, Job& job)
    : table_(table),
      job_(job),
      words_(set_words(table.width())),
      core_(set_of(core, table.width())),
      beyond_core_(Undiscerned(table).refined(core)),
      pairs_beyond_core_(beyond_core_.pairs()),
      most_pairs_(std::max(pairs_of_small_table, pairs_per_row * beyond_core_.rows())),
      minimal_(table.width()),
      settled_(table.width()) {
  for (const std::uint32_t column : core) add({column});
  complete_ = settle(beyond_core_, core_);
  if (complete_) return;
  for (const std::vector<Code>& codes : table.codes) bits_told_.push_back(bits_told(codes));
}

void Discernibility::learn_about(const ColumnSet& set) {
  if (complete_ || settled_.has_subset_of(set, work_)) return;
  const Columns order = splitting_order(set);
  ColumnSet used = core_;

  // Columns that, if they were independent, would still leave too many pairs go in together.
  const double bits_wanted = std::log2(double(pairs_beyond_core_) / double(most_pairs_));
  std::size_t next = 0;
  for (double bits = 0; next < order.size() && has_column(set, order[next]) && bits < bits_wanted;
       ++next) {
    bits += bits_told_[order[next]];
    flip_column(used, order[next]);
  }
  Undiscerned conflicts = beyond_core_.refined(std::span(order).first(next));
  work_ += 2 * steps_per_split_row * beyond_core_.rows();

  // If `set` runs out, it leaves many pairs. Further columns then narrow those to the most alike.
  Columns parting_all;
  for (; !settle(conflicts, used); ++next) {
    job_.check();
    if (next == order.size()) return add(parting_all);
    Undiscerned fewer = conflicts.refined(order[next]);
    work_ += steps_per_split_row * conflicts.rows() + table_.values[order[next]];
    if (fewer.empty() && !has_column(set, order[next])) {
      parting_all.push_back(order[next]);
    } else {
      conflicts = std::move(fewer);
      flip_column(used, order[next]);
    }
  }
}

// The columns of `first`, then the rest. Fine columns lead, so that few are used. The order is
// shaken, since settled sets that share few columns cover the most candidates.
Columns Discernibility::splitting_order(const ColumnSet& first) {
  Columns order;
  std::vector<double> merit(width());
  for (std::uint32_t column = 0; column < width(); ++column) {
    if (has_column(core_, column)) continue;
    order.push_back(column);
    merit[column] = bits_told_[column] * double(500 + random_() % 1000);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t column) {
    return std::pair(has_column(first, column), merit[column]);
  });
  return order;
}

// Learns every entry of the conflicts that `used` leaves, unless they are too many.
bool Discernibility::settle(const Undiscerned& conflicts, const ColumnSet& used) {
  const std::uint64_t pairs = conflicts.pairs();
  if (pairs > most_pairs_) return false;
  if (pairs > 0) {
    if (!sliced_) sliced_.emplace(table_, job_);
    // The division must not depend on the threads, or `work` would.
    const std::size_t tasks = std::min<std::uint64_t>(8, std::bit_floor(pairs / 400'000 + 1));
    std::vector<std::optional<PairScan>> scans(tasks);
    job_.parallel_for(tasks, [&](std::size_t task, std::size_t /*worker*/) {
      PairScan scan(*sliced_, minimal_, width(), pairs / tasks);
      const std::size_t groups = conflicts.groups();
      scan.compare(conflicts, groups * task / tasks, groups * (task + 1) / tasks, job_);
      scans[task].emplace(std::move(scan));
    });
    for (const auto& scan : scans) work_ += scan->work;
    if (std::ranges::any_of(scans, [](const auto& scan) { return scan->overflowed(); })) {
      most_pairs_ = std::max<std::uint64_t>(pairs / 4, most_new_entries / 4);
      return false;
    }
    std::vector<Columns> news;
    for (const auto& scan : scans) std::ranges::move(scan->news.members(), back_inserter(news));
    std::ranges::sort(news, shorter);
    for (const Columns& entry : news) add(entry);
  }
  settled_.add(used, work_);
  return true;
}

void Discernibility::add(const Columns& entry) {
  const ColumnSet set = set_of(entry, width());
  if (!minimal_.add(set, work_)) return;
  job_.check();
  entries_.insert(entries_.end(), set.begin(), set.end());
}

}  // namespace roughcut
