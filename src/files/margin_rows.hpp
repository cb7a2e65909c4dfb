#pragma once

#include "roughcut/job/job.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// Looks for rows of a spreadsheet's table that are no data: units under the header, and totals at
/// the bottom. A totals row whose sums check out is dropped, with a notice. For any other, it
/// throws InputError, since the row might be data after all. The cells must be stored as text.
void check_margin_rows(Sheet& sheet, std::size_t header_line, Job& job);

}  // namespace roughcut
