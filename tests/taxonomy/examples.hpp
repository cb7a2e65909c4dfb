#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "roughcut/table/table.hpp"
#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut {

using Texts = std::vector<std::string>;

inline Sheet sheet_of(const Texts& cells, const std::string& name = "x") {
  std::vector<Texts> rows;
  rows.reserve(cells.size());
  for (const std::string& cell : cells) rows.push_back({cell});
  return make_sheet({name}, rows);
}

inline Column column_of(const Texts& cells, const std::string& name = "x") {
  return read_column(sheet_of(cells, name), 0, {});
}

inline Hierarchy hierarchy_of(const Texts& lines) {
  Hierarchy hierarchy{.source = "x.csv"};
  for (const std::string& text : lines) {
    Hierarchy::Line line{hierarchy.lines.size() + 1};
    std::istringstream cells(text);
    for (std::string label; std::getline(cells, label, ';');) line.labels.push_back(label);
    hierarchy.lines.push_back(line);
  }
  return hierarchy;
}

/// For each value, the labels from it up to the root.
inline Texts paths(const Taxonomy& taxonomy) {
  Texts lines;
  for (Node leaf = 0; leaf < taxonomy.leaves(); ++leaf) {
    std::string& line = lines.emplace_back(taxonomy.label(leaf));
    for (Node node = leaf; node != taxonomy.root();) {
      node = taxonomy.parent(node);
      line += ';';
      line += taxonomy.label(node);
    }
  }
  return lines;
}

}  // namespace roughcut
