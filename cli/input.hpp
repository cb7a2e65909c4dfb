#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "command.hpp"
#include "roughcut/files/taxonomy_files.hpp"
#include "roughcut/io/sheet_files.hpp"
#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut::cli {

/// The DATA argument, and the options that say how to read it and its taxonomies.
struct Input {
  std::string path;
  FileOptions file;
  TaxonomyFiles taxonomies;

  Argument argument() { return {"DATA", "The file to read, or - for standard input", &path}; }

  /// A command that takes no taxonomies declares `file` alone.
  void declare(Options& options) {
    taxonomies.declare(options);
    file.declare(options);
  }

  /// The files that no output may replace.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const {
    auto paths = taxonomies.paths();
    paths.emplace_back(path);
    return paths;
  }

  [[nodiscard]] Dataset load(Job& job) const {
    Hierarchies hierarchies = read_hierarchies(taxonomies, file.encoding);
    return {read_sheet(path, file, job), std::move(hierarchies)};
  }
};

}  // namespace roughcut::cli
