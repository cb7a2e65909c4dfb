#include "roughcut/taxonomy/label_graph.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "roughcut/table/table.hpp"
#include "roughcut/taxonomy/taxonomy.hpp"

namespace roughcut {
namespace {

using Vertex = LabelGraph::Vertex;

/// Numbers labels: the root, then the codes of `values`, then other text as it turns up.
class Numbering {
 public:
  Numbering(const Column& values, LabelGraph& graph) : values_(values), graph_(graph) {
    graph_.labels.resize(values.values + 1);
    graph_.labels[LabelGraph::root] = root_label;
    known_.emplace(root_label, LabelGraph::root);
  }

  static Vertex of_value(Code code) { return code + 1; }

  Vertex of_label(std::string_view label) {
    const auto [entry, is_new] = known_.try_emplace(label);
    if (!is_new) return entry->second;
    const std::optional<Code> code = values_.find(label);
    entry->second = code ? of_value(*code) : static_cast<Vertex>(graph_.labels.size());
    if (!code) graph_.labels.emplace_back();
    if (!graph_.listed(entry->second)) graph_.labels[entry->second] = label;
    return entry->second;
  }

  void add_lines(const Hierarchy& hierarchy) {
    for (const Hierarchy::Line& line : hierarchy.lines) {
      std::vector<Vertex>& path = graph_.lines.emplace_back();
      for (const std::string& label : line.labels) {
        if (label.empty() && !path.empty()) continue;
        const Vertex vertex = of_label(label);
        if (path.empty() || path.back() != vertex) path.push_back(vertex);
      }
    }
  }

 private:
  const Column& values_;
  LabelGraph& graph_;
  std::unordered_map<std::string_view, Vertex> known_;
};

LabelGraph match_directly(const Hierarchy& hierarchy, const Column& column) {
  LabelGraph graph;
  Numbering(column, graph).add_lines(hierarchy);
  for (Code code = 0; code < column.values; ++code) {
    const bool is_root = column.kind == Kind::text && column.texts[code] == root_label;
    graph.of_code.push_back(is_root ? LabelGraph::root : Numbering::of_value(code));
  }
  return graph;
}

/// A release of numbers or dates reads back as text, since labels such as `1 to 5` are mixed in.
/// Without those labels, its cells read as the source's did.
std::optional<LabelGraph> match_as_release(const Hierarchy& hierarchy, const Column& column) {
  std::unordered_set<std::string_view> inner{root_label};
  for (const Hierarchy::Line& line : hierarchy.lines) {
    for (const std::string& label : line.labels) {
      if (!label.empty() && label != line.labels.front()) inner.insert(label);
    }
  }
  std::vector<std::vector<std::string>> cells;
  for (Code code = 0; code < column.values; ++code) {
    if (!inner.contains(column.texts[code])) cells.push_back({column.label(code)});
  }
  if (cells.empty() || cells.size() == column.values) return std::nullopt;
  const Column values = read_column(make_sheet({column.name}, cells), 0, {});
  if (values.kind == Kind::text) return std::nullopt;

  LabelGraph graph;
  Numbering numbering(values, graph);
  numbering.add_lines(hierarchy);
  Row cell = 0;
  for (Code code = 0; code < column.values; ++code) {
    const auto label = inner.find(column.texts[code]);
    if (label != inner.end()) {
      graph.of_code.push_back(numbering.of_label(*label));
      continue;
    }
    const Code value = values.codes[cell++];
    const Vertex vertex = Numbering::of_value(value);
    const bool unlisted_missing = value == values.missing && !graph.listed(vertex);
    graph.of_code.push_back(unlisted_missing ? LabelGraph::root : vertex);
  }
  return graph;
}

}  // namespace

LabelGraph match_labels(const Hierarchy& hierarchy, const Column& column) {
  LabelGraph graph = match_directly(hierarchy, column);
  if (column.kind != Kind::text) return graph;
  for (Code code = 0; code < column.values; ++code) {
    if (graph.listed(graph.of_code[code]) || code == column.missing) continue;
    return match_as_release(hierarchy, column).value_or(std::move(graph));
  }
  return graph;
}

}  // namespace roughcut
