#pragma once

#include <filesystem>
#include <string>

#include "roughcut/files/output_file.hpp"
#include "roughcut/job/job.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

struct FileOptions {
  std::string encoding;
  bool baskets = false;  ///< One basket to a line.

  void declare(Options& options);
};

/// Reads a file in any of the supported formats; `-` is standard input.
Sheet read_sheet(const std::filesystem::path& path, const FileOptions& options, Job& job);

/// Writes a sheet in the format that the file's name asks for. It does not commit the file.
void write_sheet(const Sheet& sheet, OutputFile& file, Job& job);

}  // namespace roughcut
