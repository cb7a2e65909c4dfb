#include "roughcut/present/text_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/files/escape.hpp"

namespace roughcut {
namespace {

/// fmt pads to a width in terminal columns, so what it adds tells how many the text takes.
std::size_t columns_of(const std::string& text) {
  const std::size_t roomy = text.size() * 2;
  return roomy - (fmt::formatted_size("{:<{}}", text, roomy) - text.size());
}

}  // namespace

std::string grid_text(const TextGrid& grid) {
  std::vector<std::size_t> widths(grid.empty() ? 0 : grid.front().size());
  for (const std::vector<std::string>& line : grid) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      widths[at] = std::max(widths[at], columns_of(for_terminal(line[at])));
    }
  }
  std::string text;
  for (const std::vector<std::string>& line : grid) {
    text += fmt::format("{:<{}}", for_terminal(line[0]), widths[0]);
    for (std::size_t at = 1; at < line.size(); ++at) {
      text += fmt::format("  {:>{}}", for_terminal(line[at]), widths[at]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace roughcut
