#pragma once

#include <functional>
#include <string>

#include "roughcut/files/pieces.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// What surrounds each line: a row, or a basket's items.
struct RowFrame {
  std::string start;
  std::string separator;  ///< Between cells. Between items it skips those spelled as nothing.
  std::string end;
  std::string if_empty;  ///< Added where every cell was spelled as nothing.
};

/// `spell(column, entry, out)` appends a dictionary entry as it stands in that column.
using SpellEntry = std::function<void(std::size_t, Code, std::string&)>;

/// Writes the rows of any text format. Each entry is spelled once, so that writing a row only
/// copies bytes.
void write_rows(const Sheet& sheet, const RowFrame& frame, const SpellEntry& spell,
                const ByteSink& sink, Job& job);

}  // namespace roughcut
