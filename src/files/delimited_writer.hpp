#pragma once

#include "roughcut/files/row_writer.hpp"

namespace roughcut {

/// Writes a table with its header, or a basket on each line, in that dialect.
void write_delimited(const Sheet& sheet, const Dialect& dialect, const ByteSink& sink, Job& job);

}  // namespace roughcut
