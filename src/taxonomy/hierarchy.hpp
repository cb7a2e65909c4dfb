#pragma once

#include <map>
#include <string>
#include <vector>

namespace roughcut {

/// A taxonomy as its user wrote it, before it meets any data.
struct Hierarchy {
  struct Line {
    std::size_t number = 0;
    std::vector<std::string> labels;  ///< A value, then its parent, and so on upwards.
  };

  std::string source;
  std::vector<Line> lines;
};

/// The hierarchies that a job was given.
struct Hierarchies {
  std::map<std::string, Hierarchy> named;    ///< By column, which must exist; "" for basket items.
  std::map<std::string, Hierarchy> offered;  ///< From a folder; one without a column is unused.
};

}  // namespace roughcut
