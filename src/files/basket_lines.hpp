#pragma once

#include <optional>
#include <string>
#include <string_view>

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
  void end_basket();
  Sheet finish() &&;

 private:
  std::string source_;
  ColumnBuilder items_;
  std::vector<Code> baskets_;
};

/// Reads delimited text with a basket on each line. A blank line is no basket; `""` is an empty
/// one.
Sheet parse_basket_lines(std::string_view text, const std::string& source,
                         std::optional<char> delimiter, Job& job);

}  // namespace roughcut
