#pragma once

#include <cstddef>
#include <functional>

#include "roughcut/job/job.hpp"

namespace roughcut {

/// Calls `work` for each column, on all threads if the table is large enough to repay starting
/// them. Of several InputErrors it throws the first column's, whichever thread was faster.
void for_each_column(std::size_t columns, std::size_t rows, Job& job,
                     const std::function<void(std::size_t)>& work);

}  // namespace roughcut
