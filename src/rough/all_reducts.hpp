#pragma once

#include <functional>
#include <limits>

#include "roughcut/rough/discernibility.hpp"

namespace roughcut {

struct ReductBounds {
  std::size_t max_length = std::numeric_limits<std::size_t>::max();
  std::uint64_t max_work = std::numeric_limits<std::uint64_t>::max();  ///< As Discernibility's.
};

/// Passes each reduct to `found`, its columns in no order. Returns false if the work ran out first.
///
/// Reducts are the minimal hitting sets of the matrix's entries. They are listed by MMCS (Murakami
/// and Uno, 2014) over the entries known so far; a set that meets them all is checked against the
/// rows, and the search goes on from there with whatever that teaches (after Birnick and others,
/// "Hitting set enumeration with partial information for unique column combination discovery",
/// 2020). There can be exponentially many.
bool find_all_reducts(Discernibility& matrix, const ReductBounds& bounds, Job& job,
                      const std::function<void(const Columns&)>& found);

/// The minimal entries of the table's discernibility matrix, in the order of `shorter`.
std::vector<Columns> minimal_entries(const DecisionTable& table, Job& job);

}  // namespace roughcut
