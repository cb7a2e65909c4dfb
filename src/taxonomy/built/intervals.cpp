#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

// Within these, the ends of every interval are distinct, finite doubles.
constexpr double largest = 1e300;
constexpr double narrowest = 1e-300;
constexpr double narrowest_share = 1e-14;

/// Intervals of one width. The widths go ... 0.5, 1, 5, 10 ... and rung 0 is 1.
struct Grid {
  int rung = 0;

  static Grid no_wider_than(double width) {
    return {2 * static_cast<int>(std::floor(std::log10(width)))};
  }

  /// The double nearest to the exact decimal, so that 0.3 lies in `0.3 to <0.4`.
  [[nodiscard]] double start(std::int64_t index) const {
    const std::int64_t digits = rung % 2 == 0 ? index : 5 * index;
    const int exponent = rung >> 1;
    constexpr int exact_powers = 22;
    if (std::abs(exponent) > exact_powers) {
      return parse_number(fmt::format("{}e{}", digits, exponent)).value_or(0);
    }
    double power = 1;
    for (int count = 0; count < std::abs(exponent); ++count) power *= 10;
    return exponent < 0 ? static_cast<double>(digits) / power : static_cast<double>(digits) * power;
  }

  [[nodiscard]] std::int64_t index(double number) const {
    auto index = static_cast<std::int64_t>(std::floor(number / start(1)));
    while (number < start(index)) --index;
    while (number >= start(index + 1)) ++index;
    return index;
  }
};

class Intervals {
 public:
  Intervals(const Column& column, Outline& outline) : numbers_(column.numbers), outline_(outline) {
    whole_ = std::ranges::all_of(numbers_, [](double number) {
      return !std::isfinite(number) || (number == std::trunc(number) && std::abs(number) < 1e14);
    });
  }

  /// Outlines the codes from `first` to `last`, which are all of one sign.
  void add(Code first, Code last, std::uint32_t parent) {
    const double low = numbers_[first];
    const double high = numbers_[last];
    const double least_width = std::max(narrowest, std::max(-low, high) * narrowest_share);
    if (high - low <= 10 * least_width || outline_.is_full(parent)) {
      std::fill_n(outline_.draft.above.begin() + first, last - first + 1, parent);
      return;
    }
    Grid grid = Grid::no_wider_than(high - low);
    while (grid.index(low) != grid.index(high)) ++grid.rung;
    const std::uint32_t node = outline_.open(parent, last - first + 1, [&] {
      const std::int64_t index = grid.index(low);
      return describe(grid.start(index), grid.start(index + 1));
    });

    const Grid finer{grid.rung - 1};
    for (Code begin = first; begin <= last;) {
      const double below = finer.start(finer.index(numbers_[begin]) + 1);
      const Code end = first_from(below, begin, last + 1);
      add(begin, end - 1, node);
      begin = end;
    }
  }

  [[nodiscard]] bool is_whole() const { return whole_; }

  [[nodiscard]] Code first_from(double least, Code begin, Code end) const {
    return static_cast<Code>(
        std::lower_bound(numbers_.begin() + begin, numbers_.begin() + end, least) -
        numbers_.begin());
  }

  [[nodiscard]] Described describe(double from, double below) const {
    // A spreadsheet takes a leading minus for a formula.
    return {fmt::format("{}{} to {}{}", from < 0 ? "from " : "", format_number(from),
                        whole_ ? "" : "<", format_number(whole_ ? below - 1 : below)),
            {from, below}};
  }

 private:
  std::span<const double> numbers_;
  Outline& outline_;
  bool whole_ = false;
};

}  // namespace

void outline_intervals(const Column& column, Outline& outline) {
  Intervals intervals(column, outline);
  const Code present = column.present_values();
  const Code begin = intervals.first_from(-largest, 0, present);
  const Code zero = intervals.first_from(0, begin, present);
  const Code end = intervals.first_from(largest, zero, present);

  // No interval of a grid holds both signs, so one that is even about zero joins them.
  std::uint32_t top = 0;
  if (begin < zero && zero < end) {
    top = outline.open(top, end - begin, [&] {
      const double reach = std::max({-column.numbers[begin], column.numbers[end - 1], narrowest});
      Grid grid = Grid::no_wider_than(reach);
      while (grid.start(1) <= reach) ++grid.rung;
      return intervals.describe(grid.start(-1), grid.start(1));
    });
  }
  if (begin < zero) intervals.add(begin, zero - 1, top);
  if (zero < end) intervals.add(zero, end - 1, top);
}

std::vector<std::optional<Described>> intervals_of(const Column& column, double width) {
  if (!(width >= narrowest && width <= largest)) return {};
  Grid grid = Grid::no_wider_than(width);
  while (grid.start(1) < width) ++grid.rung;
  if (grid.start(1) != width) return {};
  Outline unused(column);
  const Intervals intervals(column, unused);
  std::vector<std::optional<Described>> nodes(column.values);
  for (Code code = 0; code < column.values; ++code) {
    const double number = column.numbers[code];
    if (!(std::abs(number) * narrowest_share < width) || (intervals.is_whole() && width <= 1))
      continue;
    const std::int64_t index = grid.index(number);
    nodes[code] = intervals.describe(grid.start(index), grid.start(index + 1));
  }
  return nodes;
}

}  // namespace roughcut
