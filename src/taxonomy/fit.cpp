#include "roughcut/taxonomy/fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/taxonomy/draft.hpp"
#include "roughcut/taxonomy/label_graph.hpp"

namespace roughcut {
namespace {

using Vertex = LabelGraph::Vertex;
constexpr Vertex root = LabelGraph::root;

class Fitter {
 public:
  Fitter(const Hierarchy& hierarchy, const Column& column)
      : hierarchy_(hierarchy),
        column_(column),
        graph_(match_labels(hierarchy, column)),
        vertices_(graph_.labels.size()) {
    for (std::size_t line = 0; line < graph_.lines.size(); ++line) {
      if (!graph_.lines[line].empty()) vertices_[graph_.lines[line][0]].own_lines.push_back(line);
    }
  }

  void refuse_unlisted() const {
    std::vector<std::string> shown;
    std::size_t count = 0;
    for (Code code = 0; code < column_.values; ++code) {
      if (graph_.listed(graph_.of_code[code]) || code == column_.missing) continue;
      if (++count <= 5) shown.push_back(in_quotes(column_.spelling(code)) + near_miss(code));
    }
    if (count == 0) return;
    throw InputError(fmt::format(
        "{}: no line lists the value{} {}{} of column '{}'; add a line for {}, as value;parent;*",
        hierarchy_.source, count == 1 ? "" : "s", fmt::join(shown, ", "),
        count > shown.size() ? fmt::format(" and {} more", count - shown.size()) : "", column_.name,
        count == 1 ? "it" : "each"));
  }

  Taxonomy fit() {
    link_used_lines();
    for (const Vertex vertex : graph_.of_code) measure_depths(vertex);
    return draft().finish(column_);
  }

 private:
  struct About {
    std::vector<std::size_t> own_lines;  ///< Those that start with it.
    Vertex parent = root;
    std::optional<std::size_t> parent_line;
    bool reached = false;
    bool inner = false;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] std::size_t number(std::size_t line) const { return hierarchy_.lines[line].number; }

  [[nodiscard]] std::string near_miss(Code code) const {
    const std::string key = folded(column_.label(code));
    for (const Hierarchy::Line& line : hierarchy_.lines) {
      if (line.labels.empty() || folded(line.labels[0]) != key) continue;
      return fmt::format(" (line {} has {})", line.number, in_quotes(line.labels[0]));
    }
    return {};
  }

  void reach(Vertex vertex) {
    if (!std::exchange(vertices_[vertex].reached, true)) reached_.push_back(vertex);
  }

  void link_used_lines() {
    for (const Vertex vertex : graph_.of_code) reach(vertex);
    // A cell that holds an inner label has no line of its own, and takes the rest of others'.
    for (const Vertex vertex : reached_) {
      About& about = vertices_[vertex];
      about.inner = graph_.listed(vertex) && about.own_lines.empty();
    }
    std::vector<bool> lineless(vertices_.size());
    for (const Vertex vertex : reached_) lineless[vertex] = vertices_[vertex].inner;
    for (std::size_t line = 0; line < graph_.lines.size(); ++line) {
      const std::vector<Vertex>& path = graph_.lines[line];
      const auto from = std::ranges::find_if(path, [&](Vertex vertex) { return lineless[vertex]; });
      link(line, from - path.begin());
    }
    for (std::size_t next = 0; next != reached_.size();) {
      for (const std::size_t line : vertices_[reached_[next++]].own_lines) link(line, 0);
    }
  }

  void link(std::size_t line, std::size_t from) {
    const std::vector<Vertex>& path = graph_.lines[line];
    for (std::size_t at = from; at + 1 < path.size(); ++at) {
      const Vertex child = path[at];
      const Vertex parent = path[at + 1];
      About& about = vertices_[child];
      if (child == root) {
        throw InputError(fmt::format("{}, line {}: '{}' comes after *, which must end its line",
                                     hierarchy_.source, number(line), graph_.labels[parent]));
      }
      if (about.parent_line && about.parent != parent) refuse_second_parent(child, parent, line);
      if (!about.parent_line) about.parent_line = line;
      about.parent = parent;
      vertices_[parent].inner = true;
      reach(parent);
    }
  }

  [[noreturn]] void refuse_second_parent(Vertex child, Vertex parent, std::size_t line) const {
    const About& about = vertices_[child];
    if (line == about.parent_line) refuse_cycle(child, {number(line)});
    throw InputError(fmt::format(
        "{}: '{}' has two parents, '{}' on line {} and '{}' on line {}; keep one of them, or give "
        "the two different labels",
        hierarchy_.source, graph_.labels[child], graph_.labels[about.parent],
        number(*about.parent_line), graph_.labels[parent], number(line)));
  }

  [[noreturn]] void refuse_cycle(Vertex vertex, const std::set<std::size_t>& lines) const {
    throw InputError(fmt::format(
        "{}: '{}' is its own ancestor, through a cycle on line{} {}; rename or remove one label",
        hierarchy_.source, graph_.labels[vertex], lines.size() == 1 ? "" : "s",
        fmt::join(lines, ", ")));
  }

  void measure_depths(Vertex value) {
    std::vector<Vertex> path;
    Vertex top = value;
    for (; top != root && vertices_[top].depth == 0; top = vertices_[top].parent) {
      if (const auto again = std::ranges::find(path, top); again != path.end()) {
        std::set<std::size_t> lines;
        for (const Vertex vertex : std::span(again, path.end())) {
          lines.insert(number(*vertices_[vertex].parent_line));
        }
        refuse_cycle(top, lines);
      }
      path.push_back(top);
      if (path.size() > limits::taxonomy_depth) break;
    }
    std::uint32_t depth = vertices_[top].depth + static_cast<std::uint32_t>(path.size());
    if (depth > limits::taxonomy_depth) {
      throw InputError(fmt::format(
          "{}, line {}: '{}' lies more than {} levels below *, which is the limit; merge levels",
          hierarchy_.source, number(*vertices_[value].parent_line), graph_.labels[value],
          limits::taxonomy_depth));
    }
    for (const Vertex vertex : path) vertices_[vertex].depth = depth--;
  }

  [[nodiscard]] Draft draft() const {
    Draft draft(column_);
    draft.inner.resize(vertices_.size());
    for (Vertex vertex = root + 1; vertex < vertices_.size(); ++vertex) {
      const About& about = vertices_[vertex];
      if (!about.inner) continue;
      draft.inner[vertex] = {about.parent, about.depth, std::string(graph_.labels[vertex])};
    }
    for (Code code = 0; code < column_.values; ++code) {
      const Vertex vertex = graph_.of_code[code];
      const bool inner = vertices_[vertex].inner;
      draft.above[code] = inner ? vertex : vertices_[vertex].parent;
      // A node and the cells that hold its label are spelled alike.
      if (inner && code != column_.missing) draft.inner[vertex].label = column_.label(code);
    }
    return draft;
  }

  const Hierarchy& hierarchy_;
  const Column& column_;
  LabelGraph graph_;
  std::vector<About> vertices_;
  std::vector<Vertex> reached_;
};

}  // namespace

Taxonomy fit_hierarchy(const Hierarchy& hierarchy, const Column& column, Unlisted unlisted) {
  Fitter fitter(hierarchy, column);
  if (unlisted == Unlisted::refused) fitter.refuse_unlisted();
  return fitter.fit();
}

}  // namespace roughcut
