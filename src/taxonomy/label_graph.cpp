#include "roughcut/taxonomy/label_graph.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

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

/// Ignores case, a final stop, and how many spaces stand between words. Whether any do counts, as
/// between the postcodes `N1 1*` and `N11*`.
std::string words_key(std::string_view label) {
  std::string plain = plain_form(label);
  if (plain.ends_with('.')) plain.pop_back();
  std::string key;
  for (std::size_t start = 0; start < plain.size();) {
    const std::size_t end = std::min(plain.find_first_of(" \t", start), plain.size());
    if (end > start) key += folded(std::string_view(plain).substr(start, end - start)) + ' ';
    start = end + 1;
  }
  return key;
}

/// A parent that is typed in several ways is one node, unless they have different parents of their
/// own. Returns, by key, the spelling that stands above the most values.
std::unordered_map<std::string, std::string_view> usual_spellings(const Hierarchy& hierarchy,
                                                                  const Column& column) {
  struct Spelling {
    std::size_t uses = 0;
    std::size_t order = 0;
    std::set<std::string_view> parents;
  };
  std::unordered_map<std::string_view, Spelling> spellings;
  for (const Hierarchy::Line& line : hierarchy.lines) {
    if (line.labels.empty()) continue;
    const bool lists_a_value = column.find(line.labels[0]).has_value();
    Spelling* child = nullptr;
    for (const std::string& label : std::span(line.labels).subspan(lists_a_value ? 1 : 0)) {
      if (label.empty()) continue;
      if (child != nullptr) child->parents.insert(label);
      child = &spellings.try_emplace(label, Spelling{.order = spellings.size()}).first->second;
      child->uses += lists_a_value ? 1 : 0;
    }
  }

  std::unordered_map<std::string, std::string_view> usual;
  std::unordered_map<std::string, std::set<std::string>> parents;
  for (const auto& [label, spelling] : spellings) {
    const std::string key = words_key(label);
    std::string_view& best = usual.try_emplace(key, label).first->second;
    const Spelling& rival = spellings.at(best);
    if (std::pair(spelling.uses, rival.order) > std::pair(rival.uses, spelling.order)) best = label;
    for (const std::string_view parent : spelling.parents) parents[key].insert(words_key(parent));
  }
  for (auto& [key, above] : parents) {
    above.erase(key);
    if (above.size() > 1) usual.erase(key);
  }
  return usual;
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
  const auto usual = usual_spellings(hierarchy, column);
  // The parent `NA` is North America, and not the missing value.
  std::unordered_set<std::string_view> parents;
  if (column.missing) {
    for (const Hierarchy::Line& line : hierarchy.lines) {
      for (const std::string& label : line.labels) {
        if (label != line.labels[0]) parents.insert(label);
      }
    }
  }
  const auto vertex_of = [&](std::string_view label) {
    const auto [entry, is_new] = known.try_emplace(label);
    Vertex& vertex = entry->second;
    if (!is_new) return vertex;
    std::optional<Code> code = column.find(label);
    if (const auto spelled = code ? usual.end() : usual.find(words_key(label));
        spelled != usual.end()) {
      label = spelled->second;
      code = column.find(label);
    }
    if (!code && label.find('\'') != std::string_view::npos) code = column.find(unguarded(label));
    if (code == column.missing && !label.empty() && parents.contains(label)) code.reset();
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
