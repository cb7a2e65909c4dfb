#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "roughcut/job/options.hpp"
#include "roughcut/taxonomy/hierarchy.hpp"

namespace roughcut {

struct TaxonomyFiles {
  std::vector<std::string> files;  ///< --taxonomy: COL=FILE, or FILE for baskets.
  std::string folder;              ///< --taxonomies

  void declare(Options& options);
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;
};

/// The lines of one taxonomy file's text.
Hierarchy parse_hierarchy(std::string_view text, std::string source);

Hierarchies read_hierarchies(const TaxonomyFiles& files, const std::string& encoding);

}  // namespace roughcut
