#include "roughcut/files/row_writer.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "roughcut/table/baskets.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/used_entries.hpp"

namespace roughcut {
namespace {

// Most cells are short, and copying a fixed size is far faster than copying their own. Both the
// spellings and the output have this much to spare at their ends.
constexpr std::size_t short_copy = 32;

char* copy_cell(std::string_view cell, char* to) {
  cell.size() <= short_copy ? std::memcpy(to, cell.data(), short_copy)
                            : std::memcpy(to, cell.data(), cell.size());
  return to + cell.size();
}

char* copy_text(std::string_view text, char* to) {
  for (const char byte : text) *to++ = byte;
  return to;
}

// A column's entries, each with the separator after it.
struct SpelledColumn {
  const Code* codes = nullptr;
  std::string bytes;
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::string_view cell(Row row) const {
    const std::size_t* const start = &starts[codes[row]];
    return {bytes.data() + start[0], start[1] - start[0]};
  }
};

SpelledColumn spell_column(const Sheet& sheet, std::size_t index, const RowFrame& frame,
                           const SpellEntry& spell) {
  const SheetColumn& column = sheet.columns[index];
  const std::vector<std::uint8_t> used = used_entries(column);
  SpelledColumn spelled{column.codes.data()};
  spelled.starts.reserve(used.size() + 1);
  spelled.bytes.reserve(column.texts.bytes().size() + used.size() + short_copy);
  for (Code code = 0; code < used.size(); ++code) {
    if (used[code] != 0) {
      spell(index, code, spelled.bytes);
      if (!sheet.basket_lines || spelled.bytes.size() > spelled.starts.back())
        spelled.bytes += frame.separator;
    }
    spelled.starts.push_back(spelled.bytes.size());
  }
  spelled.bytes.append(short_copy, ' ');
  return spelled;
}

// Line `n` has the rows from `start_of(n)` up to `start_of(n + 1)`. It is empty if its cells
// and their separators take `bare_bytes`.
void fill_piece(std::span<const SpelledColumn> columns, const RowFrame& frame, std::size_t first,
                std::size_t end, auto start_of, std::size_t bare_bytes, std::string& out) {
  std::size_t size =
      (end - first) * (frame.start.size() + frame.if_empty.size() + frame.end.size());
  for (const SpelledColumn& column : columns) {
    for (Row row = start_of(first), last = start_of(end); row < last; ++row)
      size += column.cell(row).size();
  }
  out.resize(size + short_copy);
  char* to = out.data();
  for (std::size_t line = first; line < end; ++line) {
    const char* const cells = to = copy_text(frame.start, to);
    for (Row row = start_of(line), last = start_of(line + 1); row < last; ++row) {
      for (const SpelledColumn& column : columns) to = copy_cell(column.cell(row), to);
    }
    const bool is_empty = to == cells + bare_bytes;
    if (to != cells) to -= frame.separator.size();
    if (is_empty) to = copy_text(frame.if_empty, to);
    to = copy_text(frame.end, to);
  }
  out.resize(to - out.data());
}

}  // namespace

void write_rows(const Sheet& sheet, const RowFrame& frame, const SpellEntry& spell,
                const ByteSink& sink, Job& job) {
  if (sheet.rows() == 0) return;
  const std::size_t unwritten = sheet.basket_lines ? 1 : 0;  // The baskets' numbers.
  std::vector<SpelledColumn> columns(sheet.columns.size() - unwritten);
  for_each_column(columns.size(), sheet.rows(), job, [&](std::size_t place) {
    columns[place] = spell_column(sheet, place + unwritten, frame, spell);
  });

  constexpr std::size_t cells_per_piece = 1 << 16;
  const std::vector<Row> starts = sheet.basket_lines ? basket_starts(sheet) : std::vector<Row>();
  const std::size_t lines = sheet.basket_lines ? starts.size() - 1 : sheet.rows();
  const std::size_t step = cells_per_piece * lines / (sheet.rows() * columns.size()) + 1;
  const auto fill = [&](std::size_t first, std::size_t end, std::string& out) {
    if (sheet.basket_lines) {
      fill_piece(
          columns, frame, first, end, [&](std::size_t line) { return starts[line]; }, 0, out);
    } else {
      fill_piece(
          columns, frame, first, end, [](std::size_t line) { return Row(line); },
          columns.size() * frame.separator.size(), out);
    }
  };
  write_in_pieces(lines, step, fill, sink, job);
}

}  // namespace roughcut
