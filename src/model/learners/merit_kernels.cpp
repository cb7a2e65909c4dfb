#include "roughcut/model/learners/merit_kernels.hpp"

#include <algorithm>
#include <cmath>

#include "roughcut/search/instruction_sets.hpp"

// Highway compiles the rest of this file once for each instruction set.
#define HWY_TARGET_INCLUDE "roughcut/model/learners/merit_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::learners::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, RunningSums::padding> doubles;
using Doubles = hn::Vec<decltype(doubles)>;

HWY_INLINE Doubles each(double number) {
  return hn::Set(doubles, number);
}

// Merit::of > bar, without its division.
template <Merit::Form form>
HWY_INLINE auto exceeds(Doubles pro, Doubles con, const Merit& merit, double bar) {
  const Doubles surplus = hn::Sub(pro, hn::Mul(each(merit.strictness), con));
  if constexpr (form == Merit::Form::profit) return hn::Gt(surplus, each(bar));
  const Doubles size = form == Merit::Form::purity ? hn::Abs(surplus) : surplus;
  return hn::Gt(hn::Mul(surplus, size),
                hn::Mul(each(bar), hn::Add(hn::Add(pro, con), each(merit.damping))));
}

template <Merit::Form form>
HWY_INLINE Bins promising(const RunningSums& sums, const Merit& merit, double bar,
                          const Tally* whole) {
  Bins found = 0;
  for (std::size_t bin = 0; bin + 1 < sums.bins; bin += hn::Lanes(doubles)) {
    const auto side = [&](Doubles pro, Doubles con) HWY_ATTR {
      const auto as_condition = exceeds<form>(pro, con, merit, bar);
      if (whole == nullptr) return as_condition;
      return hn::Or(as_condition, exceeds<form>(hn::Sub(each(whole->pro), pro),
                                                hn::Sub(each(whole->con), con), merit, bar));
    };
    const Doubles pro = hn::LoadU(doubles, sums.pro + bin + 1);
    const Doubles con = hn::LoadU(doubles, sums.con + bin + 1);
    const auto either = hn::Or(side(pro, con), side(hn::Sub(each(sums.pro[sums.bins]), pro),
                                                    hn::Sub(each(sums.con[sums.bins]), con)));
    found |= hn::BitsFromMask(doubles, either) << bin;
  }
  return found & bins_below(sums.bins - 1);
}

Bins promising_bounds(const RunningSums& sums, const Merit& merit, double bar, const Tally* whole) {
  using enum Merit::Form;
  if (merit.form == profit) return promising<profit>(sums, merit, bar, whole);
  if (merit.form == purity) return promising<purity>(sums, merit, bar, whole);
  return promising<contrast>(sums, merit, bar, whole);
}

struct BySign {
  double of_surpluses;
  double of_deficits;
};

// Sums `term(size of the surplus, mass)` over the bins.
template <typename Term>
HWY_INLINE BySign sum_by_sign(const RunningSums& sums, const Merit& merit, Term term) {
  Doubles of_surpluses = each(0);
  Doubles of_deficits = each(0);
  for (std::size_t bin = 0; bin < sums.bins; bin += hn::Lanes(doubles)) {
    const auto in_bins = [&](const double* running) HWY_ATTR {
      return hn::MaskedSub(hn::FirstN(doubles, sums.bins - bin),
                           hn::LoadU(doubles, running + bin + 1),
                           hn::LoadU(doubles, running + bin));
    };
    const Doubles pro = in_bins(sums.pro);
    const Doubles con = in_bins(sums.con);
    const Doubles surplus = hn::Sub(pro, hn::Mul(each(merit.strictness), con));
    const Doubles terms = term(hn::Abs(surplus), hn::Add(pro, con));
    of_surpluses = hn::MaskedAddOr(of_surpluses, hn::Gt(surplus, each(0)), of_surpluses, terms);
    of_deficits = hn::MaskedAddOr(of_deficits, hn::Lt(surplus, each(0)), of_deficits, terms);
  }
  return {hn::ReduceSum(doubles, of_surpluses), hn::ReduceSum(doubles, of_deficits)};
}

// A set names its own values or the others, and each adds its surplus or takes it away, at a price.
HWY_INLINE double most_profit(const Attribute& attribute, const RunningSums& sums,
                              const Merit& merit, const Tally* whole) {
  const double price = merit.value_price + merit.choice_price * attribute.doublings;
  const auto [added, taken] = sum_by_sign(sums, merit, [&](Doubles size, Doubles) HWY_ATTR {
    return hn::ZeroIfNegative(hn::Sub(size, each(price)));
  });
  const Tally known = sums.of(0, sums.bins);
  double most = attribute.complete ? std::max(added, merit.of(known) + taken) : added;
  if (whole != nullptr) {
    most = std::max({most, merit.of(*whole) + taken, merit.of(*whole - known) + added});
  }
  return most + merit.value_price;
}

// By the Cauchy-Schwarz inequality, a set's surplus squared over its mass is at most the sum of the
// same for its parts: the bins, and the slots in none. They share out the damping.
HWY_INLINE double most_contrast(const RunningSums& sums, const Merit& merit, const Tally* whole) {
  constexpr double least_mass = 1e-9;
  const double damping = merit.damping / double(sums.bins + 1) + least_mass;
  auto [above, below] = sum_by_sign(sums, merit, [&](Doubles size, Doubles mass) HWY_ATTR {
    return hn::Div(hn::Mul(size, size), hn::Add(mass, each(damping)));
  });
  if (whole != nullptr) {
    const Tally rest = *whole - sums.of(0, sums.bins);
    const double surplus = rest.pro - merit.strictness * rest.con;
    const double term = surplus * surplus / (rest.pro + rest.con + damping);
    above += surplus > 0 ? term : 0;
    below += surplus > 0 ? 0 : term;
  }
  return merit.form == Merit::Form::purity ? above : std::max(above, below);
}

double most_worth_of_a_set(const Attribute& attribute, const RunningSums& sums, const Merit& merit,
                           const Tally* whole) {
  const double most =
      merit.form == Merit::Form::profit
          ? most_profit(attribute, sums, merit, whole)
          : most_contrast(sums, merit, whole) - merit.choice_price * attribute.doublings;
  // The margin covers rounding, which differs with the vectors' width.
  return most + 1e-6 * std::abs(most) + 1;
}

}  // namespace
}  // namespace roughcut::learners::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut::learners {
namespace {

// NOLINTBEGIN(readability-identifier-naming): Highway names these tables.
HWY_EXPORT(promising_bounds);
HWY_EXPORT(most_worth_of_a_set);
// NOLINTEND(readability-identifier-naming)

}  // namespace

Bins promising_bounds(const RunningSums& sums, const Merit& merit, double bar, const Tally* whole) {
  return HWY_DYNAMIC_DISPATCH(promising_bounds)(sums, merit, bar, whole);
}

double most_worth_of_a_set(const Attribute& attribute, const RunningSums& sums, const Merit& merit,
                           const Tally* whole) {
  return HWY_DYNAMIC_DISPATCH(most_worth_of_a_set)(attribute, sums, merit, whole);
}

}  // namespace roughcut::learners
#endif
