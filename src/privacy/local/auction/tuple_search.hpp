#pragma once

#include <optional>

#include "roughcut/privacy/local/auction/market.hpp"

namespace roughcut::local {

/// How much to keep. Amounts are in the units of prices.
struct Breadth {
  float most_deficit = 0;   ///< Of a tuple.
  float filler_loss = 0;    ///< The most that a tuple may lose on a copy that it takes.
  std::size_t per_lot = 0;  ///< Tuples.
};

/// For each lot, the few tuples that would profit most from a safe group with it, at the market's
/// prices. It fixes one column after another, as in the bottom-up computation of iceberg cubes
/// (Beyer and Ramakrishnan, 1999), and gives a branch up once its lots' prices no longer pay for
/// the nodes chosen so far. Nothing if that takes more than `most_work` looks at a lot, as it does
/// on wide tables, or at the time limit.
std::optional<Tuples> find_tuples(const Market& market, const Breadth& breadth, double most_work,
                                  Job& job);

}  // namespace roughcut::local
