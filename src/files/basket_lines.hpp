#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "roughcut/files/basket_titles.hpp"
#include "roughcut/files/file_options.hpp"
#include "roughcut/files/header_row.hpp"
#include "roughcut/job/job.hpp"
#include "roughcut/table/dictionary.hpp"

namespace roughcut {

/// Builds a sheet with `basket_lines`, one basket after another.
class BasketLinesBuilder {
 public:
  explicit BasketLinesBuilder(std::string source) : source_(std::move(source)) {}

  void add(std::string_view item) {
    if (!item.empty()) items_.add(item);
  }
  void end_basket(std::size_t line, bool after_blank = false);
  void skip_note() { has_notes_ = true; }
  [[nodiscard]] const std::vector<BasketLine>& top() const { return top_; }
  Sheet finish() &&;

 private:
  std::string source_;
  ColumnBuilder items_;
  std::vector<Code> baskets_;
  std::vector<BasketLine> top_;
  bool has_notes_ = false;
};

/// `read(line, builder)` adds the baskets below that line. It is called again if the first of them
/// prove to be titles, unless the user has named the last such line, or 0, in `header_line`.
Sheet read_below_titles(const std::string& source, std::string_view unit,
                        std::optional<std::size_t> header_line, Job& job,
                        const std::function<void(std::size_t, BasketLinesBuilder&)>& read);

/// Whether a file of baskets is a table with the header `rows[header]`, such as one of 0 and 1, and
/// so is not to be read line by line. Throws InputError for such a table without a header.
bool heads_basket_table(std::span<const SampleRow> rows, std::size_t header,
                        const FileOptions& options, std::string_view source);

/// The last line above the baskets, if the user has said.
inline std::optional<std::size_t> last_skipped_line(const FileOptions& options) {
  if (options.data_row || options.no_header) return options.data_row.value_or(1) - 1;
  return options.header_row;
}

/// Reads delimited text with a basket on each line. A blank line is no basket; `""` is an empty
/// one.
Sheet parse_basket_lines(std::string_view text, const std::string& source,
                         std::optional<char> delimiter, std::optional<std::size_t> header_line,
                         Job& job);

}  // namespace roughcut
