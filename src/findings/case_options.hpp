#pragma once

#include "roughcut/table/baskets.hpp"
#include "roughcut/table/weight_meaning.hpp"

namespace roughcut {

/// How the rows or baskets that `findings` and `check` count are read.
struct CaseOptions {
  TableOptions table;
  BasketOptions baskets;
  WeightMeaning weight_is = WeightMeaning::automatic;

  void declare(Options& options);
};

}  // namespace roughcut
