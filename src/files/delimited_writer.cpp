#include "roughcut/files/delimited_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "roughcut/files/encoding.hpp"
#include "roughcut/files/escape.hpp"
#include "roughcut/table/basket_items.hpp"
#include "roughcut/table/folding.hpp"

namespace roughcut {
namespace {

// Items separated by spaces are recognized as such only while they are all numbers.
char basket_delimiter(const SheetColumn& items, char delimiter) {
  const bool numbers =
      items.texts.bytes().find_first_not_of("0123456789") == std::string_view::npos;
  return delimiter == ' ' && !numbers ? ',' : delimiter;
}

// Where a reader finds the delimiter from this cell, any that it might take must be in quotes.
// So must a cell that would pass for a note or a `sep=` line.
void append_telling_cell(std::string& line, std::string_view cell, char delimiter) {
  const std::string text = with_formula_guards(cell, delimiter);
  const bool is_spaced_numbers =
      text.find(' ') != text.npos && text.find_first_not_of("0123456789 ") == text.npos;
  if (is_spaced_numbers || text.find_first_of(",;\t|") != std::string_view::npos ||
      text.starts_with("# ") || text.starts_with("```") || spells(text.substr(0, 4), "sep="))
    return append_quoted_csv_cell(line, text);
  append_csv_cell(line, text, delimiter);
}

}  // namespace

void write_delimited(const Sheet& sheet, const Dialect& dialect, const ByteSink& sink, Job& job) {
  const ByteSink encode = encoding_sink(dialect.encoding, sink);
  const char delimiter = sheet.basket_lines ? basket_delimiter(sheet.columns[1], dialect.delimiter)
                                            : dialect.delimiter;
  std::string head(dialect.byte_order_mark ? byte_order_mark : "");
  // Items that stand alone and hold a delimiter would otherwise be read as whole baskets.
  if (dialect.sep_line || (sheet.basket_lines && has_baskets_in_one_cell(sheet)))
    head += fmt::format("sep={}{}", delimiter, dialect.line_end);
  if (!sheet.basket_lines && dialect.has_header) {
    for (const SheetColumn& column : sheet.columns) {
      if (&column != sheet.columns.data()) head += delimiter;
      append_telling_cell(head, column.name, delimiter);
    }
    head += dialect.line_end;
  }
  encode(head);

  // One search of all a column's bytes spares most columns a search of each cell.
  std::vector<bool> is_plain;
  for (const SheetColumn& column : sheet.columns) {
    const auto is_in = [&](char byte) {
      return column.texts.bytes().find(byte) != std::string_view::npos;
    };
    is_plain.push_back(
        !sheet.basket_lines &&
        std::ranges::none_of(std::array{delimiter, '"', '\n', '\r', '\t', '=', '+', '-', '@'},
                             is_in));
  }
  const auto append = sheet.basket_lines ? append_telling_cell : append_inert_csv_cell;
  const auto spell = [&](std::size_t index, Code code, std::string& out) {
    const SheetColumn& column = sheet.columns[index];
    // A run of spaces is read as one.
    if (delimiter == ' ' && !sheet.basket_lines && column.text(code).empty())
      return append_quoted_csv_cell(out, "");
    if (column.stored_as == Kind::number) return append_csv_cell(out, column.text(code), delimiter);
    if (!is_plain[index]) return append(out, column.texts[code], delimiter);
    out += column.texts[code];
  };
  // Without the quotes, a row of empty cells would be skipped as a blank line.
  write_rows(sheet, {.separator = {delimiter}, .end = dialect.line_end, .if_empty = "\"\""}, spell,
             encode, job);
}

}  // namespace roughcut
