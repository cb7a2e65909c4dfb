#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/files/header_row.hpp"
#include "roughcut/files/records.hpp"
#include "roughcut/table/sheet.hpp"

/// Finds how a delimited file is laid out, from its first lines.
namespace roughcut {

/// The text inside a Markdown code fence, with its lines numbered as before; or all of it.
std::string_view without_fence(std::string_view text);

/// Moves on to the start of that line, if it is further down.
RecordSplitter::Position skip_to_line(std::string_view text, RecordSplitter::Position at,
                                      std::size_t line);

struct TableLayout {
  Dialect dialect;
  std::vector<std::string> header;
  std::size_t header_line = 0;
  std::vector<SampleRow> sample;
  std::size_t title_rows = 0;  ///< Those of the sample that stand above the header.
  RecordSplitter::Position body;
  bool keep_empty_rows = false;  ///< Set by the caller: a line of empty cells is a row.
};

/// Each delimiter is tried, and the one wins that gives the most even rows from its header on.
/// `delimiter` and `header_line` say what the user has settled.
TableLayout table_layout(std::string_view text, std::string_view source,
                         std::optional<char> delimiter, std::optional<std::size_t> header_line);

/// The layout of a file whose lines differ in length: a taxonomy, or baskets. Lines at its top that
/// start with `# ` are notes.
struct RaggedLayout {
  Dialect dialect;
  std::optional<char> rival;  ///< Another delimiter that splits many of the lines.
  RecordSplitter::Position body;
  bool has_notes = false;
};

RaggedLayout ragged_layout(std::string_view text, std::optional<char> delimiter,
                           std::size_t title_lines = 0);

/// `comma`, `tab`: as --delimiter takes it.
std::string delimiter_name(char delimiter);
/// Throws InputError if the text names no delimiter.
char parse_delimiter(std::string_view text);

}  // namespace roughcut
