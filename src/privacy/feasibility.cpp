#include "roughcut/privacy/feasibility.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/wording.hpp"

namespace roughcut {
namespace {

struct Floor {
  Tally tally;
  Code conclusion = 0;
  bool in_people = false;
};

// The commonest conclusion that the bound applies to.
Floor floor_of(const Subject& subject, const Exposure& all) {
  const auto counts = [&](Tally tally) { return tally.count >= subject.thresholds.min_count; };
  Floor floor;
  if (counts(all.rows)) floor = {all.rows, all.rows_conclusion};
  if (all.people && counts(*all.people) && all.people->confidence() > floor.tally.confidence()) {
    floor = {*all.people, all.people_conclusion, true};
  }
  return floor;
}

// Rounded up to four digits that count, so that it can be typed in as the bound.
Fraction rounded_up(Fraction share) {
  Count scale = 10'000;
  while (share.numerator > 0 && share.at_most_of(scale) < 1000 && scale < Count{1} << 56)
    scale *= 10;
  return {share.at_least_of(scale), scale};
}

}  // namespace

void refuse_infeasible(const Subject& subject) {
  refuse_infeasible(subject, subject.overall());
}

void refuse_infeasible(const Subject& subject, const Exposure& all) {
  const Thresholds& thresholds = subject.thresholds;
  const std::string_view rows = subject.baskets ? "baskets" : "rows";
  if (const Count size = all.people.value_or(all.rows).covered; size < thresholds.k) {
    throw UnsafeError(fmt::format(
        "no release can meet k = {0}: the {1} in {2} number only {3}. The largest k that can be "
        "met is --k {3}. Nothing was written",
        thresholds.k, all.people ? "people" : rows, subject.source(), size));
  }
  const Floor floor = floor_of(subject, all);
  if (floor.tally.confidence() <= thresholds.max_confidence) return;
  throw UnsafeError(fmt::format(
      "no release can meet the bound of {}: with everything else hidden, {} still holds for {} of "
      "{} {}. The smallest bound that can be met is --max-confidence {}. Nothing was written",
      thresholds.max_confidence.text(),
      conclusion_text(subject.target.conclusions[floor.conclusion], Wording::spoken),
      floor.tally.count, floor.tally.covered, floor.in_people ? "people" : rows,
      rounded_up(floor.tally.confidence()).text()));
}

std::vector<Fraction> bounds_to_compare(const Subject& subject) {
  constexpr std::size_t most = 8;
  const Fraction floor = floor_of(subject, subject.overall()).tally.confidence();
  std::vector<Fraction> possible;
  for (const Count percent : {1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90}) {
    if (Fraction{percent, 100} >= floor) possible.push_back({percent, 100});
  }
  // The loss falls fastest near the floor, so it is the loose bounds that are thinned out.
  for (std::size_t back = 1; possible.size() > most; ++back) {
    possible.erase(possible.end() - static_cast<std::ptrdiff_t>(back));
  }
  possible.push_back({1, 1});
  possible.push_back(subject.thresholds.max_confidence);
  std::ranges::sort(possible, std::less{});
  possible.erase(std::unique(possible.begin(), possible.end()), possible.end());
  return possible;
}

}  // namespace roughcut
