#pragma once

#include <filesystem>
#include <string>

namespace roughcut {

/// A file's text as UTF-8. Throws InputError, naming the line, for bytes that are not text in that
/// encoding.
std::string read_text_file(const std::filesystem::path& path, const std::string& encoding = {});

}  // namespace roughcut
