#pragma once

#include <filesystem>
#include <string>

#include "roughcut/files/text_file.hpp"
#include "roughcut/store/saved_json.hpp"

namespace roughcut::cli {

/// The text of a model or a plan. A file past the size limit is refused before it is read.
inline std::string read_saved_file(const std::string& path) {
  std::error_code no_size;
  const std::uintmax_t bytes = std::filesystem::file_size(path, no_size);
  if (!no_size) check_saved_size(bytes, path);
  return read_text_file(path);
}

}  // namespace roughcut::cli
