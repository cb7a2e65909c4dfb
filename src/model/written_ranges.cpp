#include "roughcut/model/written_ranges.hpp"

#include <cmath>

#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/label_extent.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

namespace roughcut {

std::optional<HalfOpen> bounds_on(Kind kind, const Range& range) {
  const bool is_of_years = kind == Kind::date && range.kind == Kind::number;
  if (kind != range.kind && !is_of_years) return std::nullopt;
  const auto edge = [&](double bound, bool after) -> std::optional<double> {
    if (!is_of_years) return after ? std::nextafter(bound, Check::unbounded) : bound;
    const std::optional<Extent> year = period_of_label(format_number(bound));
    if (!year) return std::nullopt;
    return after ? year->below : year->from;
  };
  const auto from = range.low ? edge(*range.low, !range.includes_low) : -Check::unbounded;
  const auto below = range.high ? edge(*range.high, range.includes_high) : Check::unbounded;
  if (!from || !below) return std::nullopt;
  return std::pair(*from, *below);
}

std::optional<Code> label_of_range(const Split& split, const Range& range) {
  using Scale = ValuePattern::Scale;
  const auto scale = static_cast<Scale>(split.scale);
  if (scale != Scale::number && scale != Scale::date) return std::nullopt;
  const auto own = ValuePattern::parse(split.pattern, scale);
  const auto written = bounds_on(scale == Scale::date ? Kind::date : Kind::number, range);
  if (!own || !written) return std::nullopt;

  // Among whole numbers, `<= 49` is `< 50`.
  const auto is_whole = [](std::optional<double> end) { return !end || *end == std::floor(*end); };
  const auto rounded = [whole = is_whole(range.low) && is_whole(range.high)](HalfOpen ends) {
    return whole ? HalfOpen(std::ceil(ends.first), std::ceil(ends.second)) : ends;
  };
  const auto is = [&](double from, double below) {
    return rounded(*written) == rounded({from, below});
  };
  if (is(own->from, own->below)) return split.label;
  const bool is_rest = std::isinf(own->below)
                           ? is(-Check::unbounded, own->from)
                           : std::isinf(own->from) && is(own->below, Check::unbounded);
  return is_rest ? std::optional(1 - split.label) : std::nullopt;
}

}  // namespace roughcut
