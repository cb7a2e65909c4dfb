#pragma once

#include <bit>

#include "roughcut/search/kernels.hpp"

namespace roughcut {

/// Calls `visit` with the number of each bit that is set, lowest first.
template <typename Visit>
void for_each_bit(Word bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

}  // namespace roughcut
