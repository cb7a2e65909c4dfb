#pragma once

#include "roughcut/job/job.hpp"
#include "roughcut/table/column.hpp"

namespace roughcut {

/// Tells the user where a column of the sheet may not have been read as they meant it: a word
/// among numbers, values that differ only in case, and numbers that were taken for dates.
void notice_cells(const Sheet& sheet, const Column& column, bool nominal, Job& job);

}  // namespace roughcut
