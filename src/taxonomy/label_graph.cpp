#include "roughcut/taxonomy/label_graph.hpp"

#include <unordered_map>

#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

/// Without the apostrophes that the `taxonomy` command puts where a spreadsheet would see a
/// formula.
std::string unguarded(std::string_view label) {
  std::string text;
  bool starts_cell = true;
  for (const char byte : label) {
    if (!starts_cell || byte != '\'') text += byte;
    starts_cell = byte == ',' || byte == '\t';
  }
  return text;
}

}  // namespace

// The vertices are the root, then the column's codes, then other labels as they turn up.
LabelGraph match_labels(const Hierarchy& hierarchy, const Column& column) {
  using Vertex = LabelGraph::Vertex;
  LabelGraph graph;
  graph.labels.resize(column.values + 1);
  graph.labels[LabelGraph::root] = root_label;
  for (Code code = 0; code < column.values; ++code) {
    const bool is_root = column.kind == Kind::text && column.texts[code] == root_label;
    graph.of_code.push_back(is_root ? LabelGraph::root : code + 1);
  }

  std::unordered_map<std::string_view, Vertex> known{{root_label, LabelGraph::root}};
  // A parent that is typed once with a no-break space, say, is no second node.
  std::unordered_map<std::string, Vertex> others;
  const auto vertex_of = [&](std::string_view label) {
    const auto [entry, is_new] = known.try_emplace(label);
    Vertex& vertex = entry->second;
    if (!is_new) return vertex;
    std::optional<Code> code = column.find(label);
    if (!code && label.find('\'') != std::string_view::npos) code = column.find(unguarded(label));
    const auto unused = static_cast<Vertex>(graph.labels.size());
    vertex = code ? graph.of_code[*code] : others.emplace(plain_form(label), unused).first->second;
    if (vertex == unused) graph.labels.emplace_back();
    if (!graph.listed(vertex)) graph.labels[vertex] = label;
    return vertex;
  };
  for (const Hierarchy::Line& line : hierarchy.lines) {
    std::vector<Vertex>& path = graph.lines.emplace_back();
    for (const std::string& label : line.labels) {
      if (label.empty() && !path.empty()) continue;
      const Vertex vertex = vertex_of(label);
      if (path.empty() || path.back() != vertex) path.push_back(vertex);
    }
  }
  return graph;
}

}  // namespace roughcut
