#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// Splits delimited text into records of any length, and counts its lines.
///
/// A cell is quoted if it starts with `"`, after any spaces; inside, `""` is one quote. LF, CR LF
/// and CR each end a line.
class RecordSplitter {
 public:
  /// A place between two records.
  struct Position {
    std::size_t offset = 0;
    std::size_t line = 1;
  };

  RecordSplitter(std::string_view text, char delimiter, std::string_view source, Position start);

  /// Moves to the next record; false at the end. Throws InputError for a quote that is not closed
  /// or a cell past the limit. A record with more than `most_cells` is cut short just after them.
  bool next(std::size_t most_cells = std::string_view::npos);

  /// The record's cells, trimmed. They last until the next call of `next`.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// It holds nothing but spaces and delimiters. `""` is not blank.
  [[nodiscard]] bool is_blank() const { return blank_; }
  /// The line on which the record starts.
  [[nodiscard]] std::size_t line() const { return record_line_; }
  /// "data.csv, line 12"
  [[nodiscard]] std::string place() const;
  /// Where the next record starts.
  [[nodiscard]] Position position() const { return at_; }

 private:
  [[nodiscard]] std::size_t end_of_cell(std::size_t from) const;
  std::string_view take_quoted(std::size_t open);

  std::string_view text_;
  char delimiter_;
  std::string_view source_;
  Position at_;
  std::size_t record_line_ = 0;
  bool blank_ = true;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unescaped_;
};

}  // namespace roughcut
