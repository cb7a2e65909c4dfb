#pragma once

#include "roughcut/model/learners/merit.hpp"

/// Vector code that rules out most literals before they are judged one by one.
namespace roughcut::learners {

/// The evidence in an attribute's bins, as running sums from 0: bin i holds `pro[i + 1] - pro[i]`.
/// They must be readable for `padding` entries more.
struct RunningSums {
  static constexpr std::size_t padding = 8;

  const double* pro;
  const double* con;
  std::size_t bins;

  [[nodiscard]] Tally of(std::size_t begin, std::size_t end) const {
    return {pro[end] - pro[begin], con[end] - con[begin]};
  }
};

/// The bins after which a bound might give a literal with more merit than `bar`, on either side.
/// With `whole`, that includes the blocks that keep the rest of it.
Bins promising_bounds(const RunningSums& sums, const Merit& merit, double bar, const Tally* whole);

/// No less than the merit of any set of the attribute's values, less the price of naming them. With
/// `whole`, likewise.
double most_worth_of_a_set(const Attribute& attribute, const RunningSums& sums, const Merit& merit,
                           const Tally* whole);

}  // namespace roughcut::learners
