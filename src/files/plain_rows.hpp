#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// Whole lines of delimited text, split many times faster than `RecordSplitter` does, into the
/// same cells.
///
/// Vector comparisons give a bit for each delimiter, line end and quote, and the running parity of
/// the quotes masks what is between them (Langdale and Lemire, "Parsing Gigabytes of JSON per
/// Second", 2019). That is right only for plain rows: one to a line, none blank, with quotes only
/// round a whole cell or doubled inside it.
class PlainRows {
 public:
  /// Nothing if the rows are not plain. It refers to the text.
  static std::optional<PlainRows> split(std::string_view text, char delimiter);

  [[nodiscard]] std::size_t rows() const { return row_ends_.size(); }
  /// The cells are numbered through all the rows. This is the first after the row.
  [[nodiscard]] std::size_t row_end(std::size_t row) const { return row_ends_[row]; }
  /// The number of cells in a row, if all have the same.
  [[nodiscard]] std::optional<std::size_t> columns() const;

  /// Trimmed, and without its quotes. It may be kept in `scratch`.
  std::string_view cell(std::size_t index, std::string& scratch) const {
    const std::string_view raw(text_ + starts_[index], starts_[index + 1] - starts_[index] - 1);
    if (raw.empty() || (is_bare(raw.front()) && is_bare(raw.back()))) return raw;
    return cleaned(raw, scratch);
  }

 private:
  static bool is_bare(char byte) { return static_cast<signed char>(byte) > '"'; }
  std::string_view cleaned(std::string_view raw, std::string& scratch) const;

  const char* text_ = nullptr;
  std::vector<std::uint32_t> starts_;  // Of each cell, and the end.
  std::vector<std::uint32_t> row_ends_;
  bool has_doubled_quotes_ = false;
};

}  // namespace roughcut
