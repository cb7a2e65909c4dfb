#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "roughcut/files/basket_titles.hpp"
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
  [[nodiscard]] const std::vector<BasketLine>& top() const { return top_; }
  Sheet finish() &&;

 private:
  std::string source_;
  ColumnBuilder items_;
  std::vector<Code> baskets_;
  std::vector<BasketLine> top_;
};

/// `read(line, builder)` adds the baskets below that line. It is called again if the first of them
/// prove to be titles, unless the user has named the last such line, or 0, in `header_line`.
Sheet read_below_titles(const std::string& source, std::string_view unit,
                        std::optional<std::size_t> header_line, Job& job,
                        const std::function<void(std::size_t, BasketLinesBuilder&)>& read);

/// Reads delimited text with a basket on each line. A blank line is no basket; `""` is an empty
/// one.
Sheet parse_basket_lines(std::string_view text, const std::string& source,
                         std::optional<char> delimiter, std::optional<std::size_t> header_line,
                         Job& job);

}  // namespace roughcut
