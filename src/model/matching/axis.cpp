#include "roughcut/model/matching/axis.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

template <typename Value>
void sort_distinct(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

Axis::Axis(const Feature& feature, std::span<const Check* const> checks)
    : feature_(checks.front()->feature), of_ranges_(checks.front()->is_range()) {
  of_ranges_ ? sort_bounds(checks) : group_values(feature.values.size(), checks);
}

void Axis::sort_bounds(std::span<const Check* const> checks) {
  for (const Check* check : checks) {
    for (const double bound : {check->low, check->high}) {
      if (std::isfinite(bound)) starts_.push_back(bound);
    }
  }
  sort_distinct(starts_);
  starts_.insert(starts_.begin(), 2, -Check::unbounded);
  slots_ = static_cast<Slot>(starts_.size());
}

// Each set splits the groups that it touches, so a taxonomy node's many values can share a slot.
void Axis::group_values(std::size_t values, std::span<const Check* const> checks) {
  slot_of_value_.resize(values);
  std::vector<Slot> split_into(1);
  for (const Check* check : checks) {
    const std::size_t first_new = split_into.size();
    for (const Code value : check->values) {
      Slot& group = slot_of_value_[value];
      if (split_into[group] < first_new) {
        split_into[group] = static_cast<Slot>(split_into.size());
        split_into.push_back(0);
      }
      group = split_into[group];
    }
  }
  std::vector<Slot> slot_of_group(split_into.size());
  slots_ = 1;
  for (Slot& group : slot_of_value_) {
    if (group != 0 && slot_of_group[group] == 0) slot_of_group[group] = slots_++;
    group = slot_of_group[group];
  }
}

std::vector<Axis::Slot> Axis::edges(const Check& check) const {
  std::vector<Slot> edges;
  if (of_ranges_) {
    edges.push_back(slot_of_number(check.low));
    if (check.high != Check::unbounded) {
      edges.push_back(std::max(edges.front(), slot_of_number(check.high)));
    }
    return edges;
  }
  std::vector<Slot> inside;
  inside.reserve(check.values.size());
  for (const Code value : check.values) inside.push_back(slot_of_value_[value]);
  sort_distinct(inside);
  for (const Slot slot : inside) {
    if (!edges.empty() && edges.back() == slot) {
      ++edges.back();
    } else {
      edges.insert(edges.end(), {slot, slot + 1});
    }
  }
  if (edges.back() == slots_) edges.pop_back();
  return edges;
}

void Axis::bind(const FeatureCells& cells) {
  codes_ = cells.codes;
  if (!of_ranges_) {
    for (const Code value : cells.values) {
      slot_of_code_.push_back(value == FeatureCells::no_value ? 0 : slot_of_value_[value]);
    }
  } else if (cells.numbers.size() > cells.codes.size() / 2) {
    numbers_ = cells.numbers;
  } else {
    slot_of_code_.resize(cells.numbers.size());
    place(cells.numbers, slot_of_code_.data());
  }
}

void Axis::find_slots(std::span<const Row> rows, Slot* slots) const {
  if (codes_.empty()) {
    std::fill_n(slots, rows.size(), 0);
  } else if (numbers_.empty()) {
    std::ranges::transform(rows, slots, [&](Row row) { return slot_of_code_[codes_[row]]; });
  } else {
    std::vector<double> numbers(rows.size());
    std::ranges::transform(rows, numbers.begin(), [&](Row row) { return numbers_[codes_[row]]; });
    place(numbers, slots);
  }
}

// There may be another number in every row. So all take each step of the binary search together,
// and no branch depends on them.
void Axis::place(std::span<const double> numbers, Slot* slots) const {
  for (std::size_t at = 0; at < numbers.size(); ++at) slots[at] = std::isnan(numbers[at]) ? 0 : 1;
  for (auto left = slots_ - 1; left > 1; left -= left / 2) {
    const Slot step = left / 2;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      slots[at] += static_cast<Slot>(starts_[slots[at] + step] <= numbers[at]) * step;
    }
  }
}

Axis::Slot Axis::slot_of_number(double number) const {
  Slot slot = 0;
  place({&number, 1}, &slot);
  return slot;
}

}  // namespace roughcut
