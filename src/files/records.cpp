#include "roughcut/files/records.hpp"

#include <fmt/format.h>

#include "roughcut/files/encoding.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"

namespace roughcut {

RecordSplitter::RecordSplitter(std::string_view text, char delimiter, std::string_view source,
                               Position start)
    : text_(text), delimiter_(delimiter), source_(source), at_(start) {}

std::string RecordSplitter::place() const {
  return fmt::format("{}, line {}", source_, record_line_);
}

std::size_t RecordSplitter::end_of_cell(std::size_t from) const {
  const std::size_t end = std::min(text_.size(), from + limits::cell_bytes + 1);
  while (from < end && text_[from] != delimiter_ && text_[from] != '\n' && text_[from] != '\r')
    ++from;
  return from;
}

std::string_view RecordSplitter::take_quoted(std::size_t open) {
  const auto refuse = [&](std::string_view problem) {
    throw InputError(
        fmt::format("{}, line {}: a quote opens here and {}; close it, and write a "
                    "quote inside a quoted cell as \"\"",
                    source_, at_.line, problem));
  };
  const std::string_view rest = text_.substr(open + 1, 2 * limits::cell_bytes + 2);
  std::size_t close = rest.find('"');
  bool doubled = false;
  for (; close < rest.size() - 1 && rest[close + 1] == '"'; doubled = true)
    close = rest.find('"', close + 2);
  if (close == std::string_view::npos)
    refuse(rest.end() == text_.end() ? "is never closed" : "runs past the limit of 1 MiB a cell");

  const std::string_view inside = rest.substr(0, close);
  const std::size_t after = open + close + 2;
  at_.offset = end_of_cell(after);
  const std::string_view tail = text_.substr(after, at_.offset - after);
  const std::size_t breaks = last_line(inside) - 1;
  const bool has_tail = !trimmed(tail).empty();
  // Two stray quotes would otherwise swallow the rows between them.
  if (breaks > 0 && has_tail)
    refuse(fmt::format("ends in the middle of a cell on line {}", at_.line + breaks));
  at_.line += breaks;
  if (!doubled && !has_tail && breaks == 0) return inside;

  std::string& cell = unescaped_.emplace_back();
  for (std::size_t at = 0; at < inside.size(); ++at) {
    cell += inside[at] == '\r' ? '\n' : inside[at];
    if (inside[at] == '"' || inside.substr(at, 2) == "\r\n") ++at;
  }
  return cell.append(tail);
}

bool RecordSplitter::next(std::size_t most_cells) {
  if (at_.offset >= text_.size()) return false;
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  record_line_ = at_.line;
  blank_ = true;
  while (cells_.size() <= most_cells) {
    const std::size_t start = at_.offset;
    std::size_t first = start;
    while (first < text_.size() && text_[first] == ' ') ++first;
    std::string_view cell;
    if (first < text_.size() && text_[first] == '"') {
      cell = take_quoted(first);
      blank_ = false;
    } else {
      if (delimiter_ != ' ') first = start;
      at_.offset = end_of_cell(first);
      cell = text_.substr(first, at_.offset - first);
    }
    check_cell_size(cell.size(), [this] { return place(); });
    cells_.push_back(trimmed(cell));
    blank_ = blank_ && cells_.back().empty();
    if (at_.offset == text_.size()) break;
    if (text_[at_.offset++] == delimiter_) continue;
    if (text_.substr(at_.offset - 1, 2) == "\r\n") ++at_.offset;
    ++at_.line;
    break;
  }
  return true;
}

}  // namespace roughcut
