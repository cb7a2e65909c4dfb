#include "roughcut/files/row_writer.hpp"

#include <algorithm>
#include <cstring>

#include "roughcut/table/baskets.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/used_entries.hpp"

namespace roughcut {
namespace {

// Most cells are short, and copying a fixed size is far faster than copying their own. Both the
// spellings and the output have this much to spare at their ends.
constexpr std::size_t short_copy = 16;

char* copy_cell(std::string_view cell, char* to) {
  cell.size() <= short_copy ? std::memcpy(to, cell.data(), short_copy)
                            : std::memcpy(to, cell.data(), cell.size());
  return to + cell.size();
}

char* copy_text(std::string_view text, char* to) {
  for (const char byte : text) *to++ = byte;
  return to;
}

}  // namespace

RowWriter::RowWriter(const Sheet& sheet, Job& job, const Spell& spell)
    : sheet_(sheet), job_(job), spelled_(sheet.columns.size()) {
  for_each_column(sheet.columns.size(), sheet.rows(), job, [&](std::size_t index) {
    if (sheet.basket_lines && index == 0) return;
    const SheetColumn& column = sheet.columns[index];
    const std::vector<std::uint8_t> used = used_entries(column);
    Strings spelled;
    std::string text;
    for (Code code = 0; code < used.size(); ++code) {
      text.clear();
      if (used[code] != 0) spell(index, code, text);
      spelled.push_back(text);
    }
    spelled.push_back(std::string(short_copy, ' '));
    spelled_[index] = std::move(spelled);
  });
}

void RowWriter::append_rows(const Frame& frame, Row first, Row end, std::string& out) const {
  const std::size_t columns = spelled_.size();
  const std::size_t separators = (columns - 1) * frame.separator.size();
  std::size_t size =
      (end - first) * (frame.start.size() + separators + frame.if_empty.size() + frame.end.size());
  for (std::size_t column = 0; column < columns; ++column) {
    for (Row row = first; row < end; ++row)
      size += spelled_[column][sheet_.columns[column].codes[row]].size();
  }
  out.resize(size + short_copy);
  const std::string_view separator = frame.separator;
  char* to = out.data();
  for (Row row = first; row < end; ++row) {
    const char* const cells = to = copy_text(frame.start, to);
    for (std::size_t column = 0; column < columns; ++column) {
      if (column > 0) to = copy_text(separator, to);
      to = copy_cell(spelled_[column][sheet_.columns[column].codes[row]], to);
    }
    if (to == cells + separators) to = copy_text(frame.if_empty, to);
    to = copy_text(frame.end, to);
  }
  out.resize(to - out.data());
}

void RowWriter::append_basket(const Frame& frame, Row first, Row end, std::string& out) const {
  const std::size_t start = out.append(frame.start).size();
  for (Row row = first; row < end; ++row) {
    const std::string_view item = spelled_[1][sheet_.columns[1].codes[row]];
    if (out.size() > start && !item.empty()) out += frame.separator;
    out += item;
  }
  if (out.size() == start) out += frame.if_empty;
  out += frame.end;
}

void RowWriter::write(const Frame& frame, const ByteSink& sink) const {
  if (sheet_.rows() == 0) return;
  constexpr std::size_t cells_per_piece = 1 << 16;
  const std::vector<Row> starts = sheet_.basket_lines ? basket_starts(sheet_) : std::vector<Row>();
  const std::size_t lines = sheet_.basket_lines ? starts.size() - 1 : sheet_.rows();
  const std::size_t step = cells_per_piece * lines / (sheet_.rows() * spelled_.size()) + 1;
  const auto append = [&](Row first, Row end, std::string& out) {
    if (!sheet_.basket_lines) return append_rows(frame, first, end, out);
    for (Row line = first; line < end; ++line) {
      append_basket(frame, starts[line], starts[line + 1], out);
    }
  };
  write_in_pieces(lines, step, append, sink, job_);
}

}  // namespace roughcut
