#include "roughcut/model/matcher.hpp"

#include <algorithm>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/random.hpp"
#include "roughcut/table/each_column.hpp"

namespace roughcut {
namespace {

constexpr std::uint32_t no_axis = ~std::uint32_t{0};

std::size_t test_of(const Check& check) {
  return std::size_t{check.feature} * 2 + (check.is_range() ? 1 : 0);
}

template <typename Value>
void sort_distinct(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

std::uint32_t Matcher::Axis::slots() const {
  return static_cast<std::uint32_t>(of_ranges ? bounds.size() + 2 : values.size() + 1);
}

std::uint32_t Matcher::Axis::slot_of_number(double number) const {
  if (std::isnan(number)) return 0;
  // There may be another number in every row, so no branch depends on it.
  std::size_t first = 0;
  std::size_t left = bounds.size();
  for (; left > 4; left -= left / 2)
    first += static_cast<std::size_t>(bounds[first + left / 2 - 1] <= number) * (left / 2);
  std::size_t slot = first + 1;
  for (std::size_t at = first; at < first + left; ++at)
    slot += static_cast<std::size_t>(bounds[at] <= number);
  return static_cast<std::uint32_t>(slot);
}

std::uint32_t Matcher::Axis::slot_of_value(Code value) const {
  const auto found = std::ranges::lower_bound(values, value);
  if (found == values.end() || *found != value) return 0;
  return static_cast<std::uint32_t>(found - values.begin() + 1);
}

Matcher::Matcher(const Model& model, const std::vector<FeatureCells>& cells, Blocked blocked,
                 Job& job)
    : rules_(static_cast<std::uint32_t>(model.rules.size())) {
  const auto is_folded = [&](const Checks& block) {
    return blocked == Blocked::may_be_skipped && block.size() == 1;
  };
  find_axes(model);
  for (const ModelRule& rule : model.rules) {
    for (const Checks& block : rule.blocks) {
      if (is_folded(block)) continue;
      for (const Check& check : block) block_axes_.push_back(axis_of(check));
      first_axis_.push_back(static_cast<std::uint32_t>(block_axes_.size()));
    }
    first_block_.push_back(static_cast<std::uint32_t>(first_axis_.size() - 1));
  }

  groups_per_slot_ = (rules_ + first_block_.back() + group_bits - 1) / group_bits;
  std::size_t slots = 0;
  std::size_t most_codes = 0;
  for (Axis& axis : axes_) {
    axis.first_slot = static_cast<std::uint32_t>(slots);
    slots += axis.slots();
    most_codes = std::max(most_codes, cells[axis.feature].numbers.size());
  }
  const std::size_t groups = slots * groups_per_slot_;
  if (groups >= no_axis) throw LimitError("the model has too many rules and values to be run");
  job.require_memory(groups * sizeof(Group));
  bits_.assign(groups, {~Word{0}, ~Word{0}, ~Word{0}, ~Word{0}});

  for (std::uint32_t rule = 0; rule < rules_; ++rule) {
    job.check();
    for (const Check& check : model.rules[rule].conditions) clear_where(check, false, rule);
    std::uint32_t bit = rules_ + first_block_[rule];
    for (const Checks& block : model.rules[rule].blocks) {
      if (is_folded(block)) {
        clear_where(block.front(), true, rule);
        continue;
      }
      for (const Check& check : block) clear_where(check, false, bit);
      ++bit;
    }
  }
  for_each_column(axes_.size(), most_codes, job,
                  [&](std::size_t axis) { bind(axes_[axis], cells[axes_[axis].feature]); });
}

std::uint32_t Matcher::axis_of(const Check& check) const {
  return axis_of_test_[test_of(check)];
}

void Matcher::find_axes(const Model& model) {
  axis_of_test_.assign(model.features.size() * 2, no_axis);
  for (const ModelRule& rule : model.rules) {
    for_each_check(rule, [&](const Check& check) {
      if (axis_of(check) == no_axis) {
        axis_of_test_[test_of(check)] = static_cast<std::uint32_t>(axes_.size());
        axes_.push_back({check.feature, check.is_range()});
      }
      Axis& axis = axes_[axis_of(check)];
      axis.values.insert(axis.values.end(), check.values.begin(), check.values.end());
      for (const double bound : {check.low, check.high}) {
        if (std::isfinite(bound)) axis.bounds.push_back(bound);
      }
    });
  }
  for (Axis& axis : axes_) {
    sort_distinct(axis.values);
    sort_distinct(axis.bounds);
  }
}

void Matcher::clear_where(const Check& check, bool passes, std::uint32_t bit) {
  const Axis& axis = axes_[axis_of(check)];
  std::uint32_t next = 0;
  // The check fails in the slots from `next` up to `from`, and passes from there up to `to`.
  const auto pass = [&](std::uint32_t from, std::uint32_t to) {
    for (std::uint32_t slot = passes ? from : next; slot < (passes ? to : from); ++slot) {
      Group& group = bits_[(axis.first_slot + slot) * groups_per_slot_ + bit / group_bits];
      group[bit / 64 % 4] &= ~(Word{1} << (bit % 64));
    }
    next = to;
  };
  if (check.is_range()) {
    pass(axis.slot_of_number(check.low),
         check.high == Check::unbounded ? axis.slots() : axis.slot_of_number(check.high));
  }
  for (const Code value : check.values) {
    const std::uint32_t slot = axis.slot_of_value(value);
    pass(slot, slot + 1);
  }
  pass(axis.slots(), axis.slots());
}

void Matcher::bind(Axis& axis, const FeatureCells& cells) const {
  axis.codes = cells.codes;
  if (axis.of_ranges && cells.numbers.size() > cells.codes.size() / 2) {
    axis.numbers = cells.numbers;
    return;
  }
  axis.start_of_code.resize(axis.of_ranges ? cells.numbers.size() : cells.values.size());
  for (std::size_t code = 0; code < axis.start_of_code.size(); ++code) {
    const std::uint32_t slot = axis.of_ranges ? axis.slot_of_number(cells.numbers[code])
                                              : axis.slot_of_value(cells.values[code]);
    axis.start_of_code[code] = (axis.first_slot + slot) * groups_per_slot_;
  }
}

void Matcher::load(std::size_t first, std::size_t end, Blanking blanking,
                   std::uint32_t* slots) const {
  const std::size_t width = axes_.size();
  const auto blank_below = static_cast<std::uint64_t>(std::ldexp(blanking.share, 32));
  for (const Axis& axis : axes_) {
    const std::uint32_t unknown = axis.first_slot * groups_per_slot_;
    const std::uint32_t* start_of_code = axis.start_of_code.data();
    const auto fill = [&](auto start_of_row) {
      for (std::size_t row = first; row < end; ++row)
        slots[(row - first) * width] = start_of_row(row);
    };
    if (axis.codes.empty()) {
      fill([&](std::size_t) { return unknown; });
    } else if (axis.numbers.empty()) {
      fill([&](std::size_t row) { return start_of_code[axis.codes[row]]; });
    } else {
      fill([&, step = groups_per_slot_](std::size_t row) {
        return unknown + axis.slot_of_number(axis.numbers[axis.codes[row]]) * step;
      });
    }
    const std::uint64_t seed = scramble(blanking.seed, axis.feature);
    for (std::size_t row = first; blank_below > 0 && row < end; ++row) {
      if (scramble(seed, row) >> 32 < blank_below) slots[(row - first) * width] = unknown;
    }
    ++slots;
  }
}

void Matcher::for_each_batch(std::size_t rows, Blanking blanking, Job& job,
                             const Batch& batch) const {
  // A batch's slots stay in the first-level cache; a task is long enough to repay handing it out.
  constexpr std::size_t batch_rows = 256;
  constexpr std::size_t task_rows = 16 * batch_rows;
  job.parallel_for((rows + task_rows - 1) / task_rows, [&](std::size_t task, std::size_t worker) {
    std::vector<std::uint32_t> slots(batch_rows * axes_.size());
    const std::size_t task_end = std::min(rows, (task + 1) * task_rows);
    for (std::size_t first = task * task_rows; first < task_end; first += batch_rows) {
      job.check();
      const std::size_t end = std::min(task_end, first + batch_rows);
      load(first, end, blanking, slots.data());
      batch(first, end, slots.data(), worker);
    }
  });
}

}  // namespace roughcut
