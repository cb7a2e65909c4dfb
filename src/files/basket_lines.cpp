#include "roughcut/files/basket_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "roughcut/files/layout.hpp"
#include "roughcut/table/basket_tables.hpp"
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
  if (layout.has_notes) builder.skip_note();
  bool after_blank = false;
  while (true) {
    job.check();
    const bool is_note = text.substr(records.position().offset).starts_with("# ");
    if (!records.next(limits::basket_items)) break;
    if (is_note) {
      builder.skip_note();
      continue;
    }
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
  if (has_notes_) sheet.unread.emplace_back("lines of notes");
  return sheet;
}

Sheet read_below_titles(const std::string& source, std::string_view unit,
                        std::optional<std::size_t> header_line, Job& job,
                        const std::function<void(std::size_t, BasketLinesBuilder&)>& read) {
  constexpr int most_rounds = 3;
  std::size_t skipped = header_line.value_or(0);
  for (int round = 0;; ++round) {
    BasketLinesBuilder builder(source);
    read(skipped, builder);
    const std::vector<BasketLine> top = builder.top();
    Sheet sheet = std::move(builder).finish();
    if (header_line) return sheet;
    const std::size_t last = round < most_rounds ? last_title_line(sheet, top, unit) : 0;
    if (last == 0 && skipped > 0) {
      job.notice(fmt::format("{}: the baskets start on {} {}; what is above is skipped as a title",
                             source, unit, top.empty() ? skipped + 1 : top[0].line));
      sheet.unread.push_back(
          fmt::format("the lines above the baskets (--header-row {} accepts them)", skipped));
    }
    if (last == 0) return sheet;
    skipped = last;
  }
}

bool heads_basket_table(std::span<const SampleRow> rows, std::size_t header,
                        const FileOptions& options, std::string_view source) {
  if (options.raw || options.header_row == 0) return false;
  std::vector<std::string> names = rows[header].cells;
  const auto is_flag = [](std::string_view cell) { return cell == "0" || cell == "1"; };
  const bool starts_with_flags = names.size() > 2 && std::ranges::all_of(names, is_flag);
  const bool has_names = !options.no_header && !starts_with_flags;
  std::vector<std::vector<std::string>> body;
  for (const SampleRow& row : rows.subspan(header + (has_names ? 1 : 0))) {
    const auto surplus = std::span(row.cells).subspan(std::min(names.size(), row.cells.size()));
    if (row.cells.size() < names.size() || !std::ranges::all_of(surplus, &std::string::empty))
      return false;
    body.emplace_back(row.cells).resize(names.size());
  }
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (!has_names || names[place].empty()) names[place] = fmt::format("column {}", place + 1);
  }
  if (!is_basket_table(make_sheet(names, body))) return false;
  if (has_names || options.no_header) return true;
  throw InputError(
      fmt::format("{} is a table of 0 and 1 without the items' names; add them as a header, or "
                  "give --no-header",
                  source));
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
