#pragma once

#include "roughcut/files/row_writer.hpp"

namespace roughcut {

/// Writes an object for each row, or an array for each basket, one to a line.
void write_json_lines(const Sheet& sheet, const ByteSink& sink, Job& job);

/// The same, inside one array.
void write_json_array(const Sheet& sheet, const ByteSink& sink, Job& job);

}  // namespace roughcut
