#pragma once

#include <string>
#include <string_view>

#include "roughcut/files/row_writer.hpp"
#include "roughcut/io/sheet_files.hpp"

/// Excel's xlsx format: a zip archive of XML parts (ECMA-376, part 1, SpreadsheetML).
namespace roughcut {

Sheet parse_workbook(std::string_view bytes, const std::string& source, const FileOptions& options,
                     Job& job);

/// Text is written as strings, which a spreadsheet never runs.
void write_workbook(const Sheet& sheet, const ByteSink& sink, Job& job);

}  // namespace roughcut
