#include "roughcut/files/basket_lines.hpp"

#include <fmt/format.h>

#include <utility>

#include "roughcut/files/layout.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/limits.hpp"

namespace roughcut {
namespace {

Dialect add_lines(std::string_view text, const std::string& source, std::optional<char> delimiter,
                  std::size_t title_lines, BasketLinesBuilder& builder, Job& job) {
  const RaggedLayout layout = ragged_layout(text, delimiter, title_lines);
  if (layout.rival) {
    throw InputError(fmt::format(
        "{}: the items could be separated in two ways; say which with "
        "--delimiter {} or --delimiter {}",
        source, delimiter_name(layout.dialect.delimiter), delimiter_name(*layout.rival)));
  }
  RecordSplitter records(text, layout.dialect.delimiter, source, layout.body);
  bool after_blank = false;
  for (std::size_t count = 0; records.next(limits::basket_items); ++count) {
    if (count % 256 == 0) job.check();
    if (records.cells().size() > limits::basket_items) {
      throw InputError(fmt::format("{}: the basket has more items than the limit of {}",
                                   records.place(), limits::basket_items));
    }
    if (!records.is_blank()) {
      for (const std::string_view item : records.cells()) builder.add(item);
      builder.end_basket(records.line(), after_blank);
    }
    after_blank = records.is_blank();
  }
  return layout.dialect;
}

}  // namespace

void BasketLinesBuilder::end_basket(std::size_t line, bool after_blank) {
  if (items_.rows() == baskets_.size()) items_.add({});
  if (items_.rows() > limits::rows) check_shape(source_, 1, items_.rows());
  baskets_.resize(items_.rows(), baskets_.empty() ? 0 : baskets_.back() + 1);
  if (top_.size() < top_baskets)
    top_.push_back({line, static_cast<Row>(baskets_.size()), after_blank});
}

Sheet BasketLinesBuilder::finish() && {
  Sheet sheet = make_basket_lines(std::move(items_).finish({}), std::move(baskets_));
  sheet.source = std::move(source_);
  return sheet;
}

Sheet read_below_titles(const std::string& source, std::string_view unit,
                        std::optional<std::size_t> header_line, Job& job,
                        const std::function<void(std::size_t, BasketLinesBuilder&)>& read) {
  constexpr int most_title_blocks = 3;
  std::size_t skipped = header_line.value_or(0);
  for (int blocks = 0;; ++blocks) {
    BasketLinesBuilder builder(source);
    read(skipped, builder);
    const std::vector<BasketLine> top = builder.top();
    Sheet sheet = std::move(builder).finish();
    if (header_line) return sheet;
    const std::size_t last = blocks < most_title_blocks ? last_title_line(sheet, top, unit) : 0;
    if (last == 0 && skipped > 0) {
      job.notice(fmt::format("{}: the baskets start on {} {}; what is above is skipped as a title",
                             source, unit, top.empty() ? skipped + 1 : top[0].line));
    }
    if (last == 0) return sheet;
    skipped = last;
  }
}

Sheet parse_basket_lines(std::string_view text, const std::string& source,
                         std::optional<char> delimiter, std::optional<std::size_t> header_line,
                         Job& job) {
  Dialect dialect;
  Sheet sheet = read_below_titles(
      source, "line", header_line, job, [&](std::size_t skipped, BasketLinesBuilder& builder) {
        dialect = add_lines(text, source, delimiter, skipped, builder, job);
      });
  sheet.dialect = dialect;
  return sheet;
}

}  // namespace roughcut
