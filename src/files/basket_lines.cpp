#include "roughcut/files/basket_lines.hpp"

#include <fmt/format.h>

#include "roughcut/files/layout.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/limits.hpp"

namespace roughcut {

void BasketLinesBuilder::end_basket() {
  if (items_.rows() == baskets_.size()) items_.add({});
  if (items_.rows() > limits::rows) check_shape(source_, 1, items_.rows());
  baskets_.resize(items_.rows(), baskets_.empty() ? 0 : baskets_.back() + 1);
}

Sheet BasketLinesBuilder::finish() && {
  Sheet sheet = make_basket_lines(std::move(items_).finish({}), std::move(baskets_));
  sheet.source = std::move(source_);
  return sheet;
}

Sheet parse_basket_lines(std::string_view text, const std::string& source,
                         std::optional<char> delimiter, Job& job) {
  const RaggedLayout layout = ragged_layout(text, delimiter);
  if (layout.rival) {
    throw InputError(fmt::format(
        "{}: the items could be separated in two ways; say which with "
        "--delimiter {} or --delimiter {}",
        source, delimiter_name(layout.dialect.delimiter), delimiter_name(*layout.rival)));
  }
  BasketLinesBuilder builder(source);
  RecordSplitter records(text, layout.dialect.delimiter, source, layout.body);
  for (std::size_t count = 0; records.next(limits::basket_items); ++count) {
    if (records.cells().size() > limits::basket_items) {
      throw InputError(fmt::format("{}: the basket has more items than the limit of {}",
                                   records.place(), limits::basket_items));
    }
    if (count % 256 == 0) job.check();
    if (records.is_blank()) continue;
    for (const std::string_view item : records.cells()) builder.add(item);
    builder.end_basket();
  }
  Sheet sheet = std::move(builder).finish();
  sheet.dialect = layout.dialect;
  return sheet;
}

}  // namespace roughcut
