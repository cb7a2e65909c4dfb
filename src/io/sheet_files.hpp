#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "roughcut/files/output_file.hpp"
#include "roughcut/job/job.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

struct FileOptions {
  std::string encoding;
  bool baskets = false;  ///< One basket to a line.
  std::optional<char> delimiter;
  std::optional<Count> header_row;  ///< The line, or the workbook's row, counted from 1.
  std::string sheet;                ///< A workbook's sheet, by name or by number from 1.
  /// A line with all its cells, and all of them empty, is a row and no gap. `predict` sets this,
  /// since its answers are joined to the rows by their order.
  bool keep_empty_rows = false;

  void declare(Options& options);
};

/// Reads a file in any of the supported formats; `-` is standard input.
Sheet read_sheet(const std::filesystem::path& path, const FileOptions& options, Job& job);

/// The same, from the bytes of a file of that name.
Sheet parse_sheet(std::string_view bytes, const std::filesystem::path& path,
                  const FileOptions& options, Job& job);

/// Throws InputError if the name asks for a format that `write_sheet` lacks, such as `.xls`. Call
/// it before the work.
void check_sheet_name(const std::filesystem::path& path);

/// Writes a sheet in the format that the file's name asks for. It does not commit the file.
void write_sheet(const Sheet& sheet, OutputFile& file, Job& job);

}  // namespace roughcut
