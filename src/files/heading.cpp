#include "roughcut/files/heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "roughcut/files/missing_header.hpp"
#include "roughcut/files/repeated_header.hpp"
#include "roughcut/files/sample_column.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

using Rows = std::span<const SampleRow>;

constexpr std::size_t most_further_lines = 3;
constexpr std::size_t fewest_rows_below = 3;

enum class Further { no, maybe, surely };

// Qualtrics' line of question ids, and the rule under a Markdown table's header.
bool is_machine_line(const SampleRow& row) {
  const auto is_id = [](std::string_view cell) {
    return cell.starts_with("{\"ImportId\"") || cell.starts_with("{'ImportId'");
  };
  const auto is_rule = [](std::string_view cell) {
    return cell.find("---") != cell.npos && cell.find_first_not_of("-:") == cell.npos;
  };
  const auto filled = std::ssize(row.cells) - std::ranges::count(row.cells, std::string());
  return std::ranges::any_of(row.cells, is_id) ||
         (filled > 0 && std::ranges::count_if(row.cells, is_rule) == filled);
}

// `-,-,-`: units, where no column has one.
bool is_lone_line_of_dashes(Rows rows) {
  const auto has_dash = [](const SampleRow& row) { return std::ranges::count(row.cells, "-") > 0; };
  const auto is_dash_or_empty = [](const std::string& cell) { return cell.empty() || cell == "-"; };
  return rows.size() > fewest_rows_below && rows[0].cells.size() > 1 && has_dash(rows[0]) &&
         std::ranges::all_of(rows[0].cells, is_dash_or_empty) &&
         std::ranges::none_of(rows.subspan(1), has_dash);
}

// Whether a line under the names holds questions, units or more names.
Further further_names(const SampleRow& row, const SampleRow& names,
                      std::span<const SampleColumn> columns) {
  const auto is_question = [](std::string_view cell) { return cell.ends_with('?'); };
  std::set<std::string_view> over_numerals;
  std::size_t over_words = 0;
  std::size_t over_categories = 0;
  std::size_t telling = 0;
  for (std::size_t place = 0; place < std::min(columns.size(), row.cells.size()); ++place) {
    const std::string_view cell = row.cells[place];
    const SampleColumn& column = columns[place];
    if (is_missing_cell(cell) || cell == "-") continue;
    const bool is_amount = cell[0] == '<' || cell[0] == '>' ||
                           cell.substr(0, 2).find_first_of("0123456789") != cell.npos;
    if (is_number_or_date(cell) || is_stand_in(cell) || column.values.contains(cell) ||
        (is_amount && !is_question(cell)))
      return Further::no;
    const bool is_in_group =
        place > 0 && column.holds_numerals() &&
        (names.cells[place].empty() || names.cells[place] == names.cells[place - 1]);
    if (is_in_group || (is_question(cell) && std::ranges::none_of(column.values, is_question)) ||
        folded(cell) == folded(names.cells[place]))
      ++telling;
    if (column.holds_numerals() && column.filled >= fewest_rows_below) {
      over_numerals.insert(cell);
    } else if (cell[0] != '(' && cell[0] != '[') {
      ++over_words;
      if (column.holds_categories()) ++over_categories;
    }
  }
  if (over_numerals.size() > 2 || telling > 1 || (telling > 0 && !over_numerals.empty()))
    return Further::surely;
  const bool is_odd = over_numerals.size() + over_categories > 1 || over_words == 0;
  return (!over_numerals.empty() && is_odd && columns.size() > 1) ? Further::maybe : Further::no;
}

struct FurtherLines {
  std::size_t count = 0;
  bool sure = true;
};

// `rows` start with the names.
FurtherLines further_lines(Rows rows, bool only_by_machines) {
  for (std::size_t count = std::min(most_further_lines, rows.size() - 1); count > 0; --count) {
    if (is_machine_line(rows[count])) return {count};
  }
  if (!only_by_machines && is_lone_line_of_dashes(rows.subspan(1))) return {1};
  for (std::size_t count = most_further_lines; count > 0 && !only_by_machines; --count) {
    if (rows.size() < 1 + count + fewest_rows_below) continue;
    const auto columns = sample_columns(rows.subspan(1 + count), rows[0].cells.size());
    Further least = Further::surely;
    for (const SampleRow& row : rows.subspan(1, count))
      least = std::min(least, further_names(row, rows[0], columns));
    if (least != Further::no) return {count, least == Further::surely};
  }
  return {};
}

// A group's name stands once over its columns, or over each: `pressure,,` and `high,low,mean`.
std::vector<std::string> joined_names(std::vector<std::string> names, const SampleRow& below) {
  names.resize(std::max(names.size(), below.cells.size()));
  const auto part = [&](std::size_t place) {
    return place < below.cells.size() ? below.cells[place] : std::string();
  };
  std::map<std::string, std::size_t> uses;
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (names[place].empty() && place > 0 && !part(place).empty()) names[place] = names[place - 1];
    ++uses[names[place]];
  }
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (names[place].empty() || uses[names[place]] > 1)
      names[place] = trimmed(names[place] + ' ' + part(place));
  }
  return names;
}

// The line above the names passed for a title, but the names need it to be complete and distinct.
bool needs_line_above(Rows rows, std::size_t header) {
  if (header == 0 || rows[header].after_blank) return false;
  const std::vector<std::string>& above = rows[header - 1].cells;
  const std::vector<std::string>& names = rows[header].cells;
  if (above.size() != names.size() || std::ssize(above) - std::ranges::count(above, "") < 2)
    return false;
  std::set<std::string_view> seen;
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (names[place].empty() ? !above[place].empty() : !seen.insert(names[place]).second)
      return true;
  }
  return false;
}

// `Patient,,Lab` over names that need no more.
bool is_band_of_titles(Rows rows) {
  if (rows.size() < 2 || rows[0].cells.size() != rows[1].cells.size()) return false;
  const std::set<std::string_view> names(rows[1].cells.begin(), rows[1].cells.end());
  return std::ranges::count(std::span(rows[0].cells).subspan(1), "") > 0 && !names.contains("") &&
         names.size() == rows[1].cells.size() && further_lines(rows, false).count == 1;
}

Heading numbered_columns(Rows rows) {
  Heading heading{.line = rows[0].line, .data_line = rows[0].line};
  heading.names.resize(rows[0].cells.size());
  for (const SampleRow& row : rows) {
    for (std::size_t place = 0; place < std::min(heading.names.size(), row.cells.size()); ++place) {
      if (heading.names[place].empty() && !row.cells[place].empty())
        heading.names[place] = fmt::format("column {}", place + 1);
    }
  }
  return heading;
}

}  // namespace

Heading read_heading(Rows rows, std::size_t header, const FileOptions& options,
                     std::string_view source, std::string_view unit, Job& job) {
  if (options.no_header) return numbered_columns(rows);
  if (!options.header_row && is_band_of_titles(rows.subspan(header))) ++header;
  const bool has_groups = needs_line_above(rows, header);
  if (has_groups) --header;
  rows = rows.subspan(header);
  const std::size_t line = rows[0].line;
  const auto data_line = static_cast<std::size_t>(options.data_row.value_or(0));
  if (options.data_row && data_line <= line) {
    throw InputError(
        fmt::format("{}: --data-row must be below the header, which is {} {}", source, unit, line));
  }
  FurtherLines further{1};
  if (options.data_row) {
    further = {static_cast<std::size_t>(
        std::ranges::lower_bound(rows, data_line, {}, &SampleRow::line) - rows.begin() - 1)};
  } else if (!has_groups) {
    further = further_lines(rows, options.header_row.has_value());
  }
  const Rows data = rows.subspan(1 + further.count);
  // The names of items may be any numbers.
  if (!options.header_row && !options.baskets && !has_groups &&
      looks_like_data(rows[0], without_repeats_of(rows[0], data))) {
    throw InputError(fmt::format(
        "{}, {} {}: the row looks like data, and not like a header; add column names, or give "
        "--no-header{}. If it does hold the names, give --header-row {}",
        source, unit, line, header > 0 ? fmt::format(" --data-row {}", line) : "", line));
  }
  if (!further.sure) {
    throw InputError(fmt::format(
        "{}, {} {}: the row looks like units or more names, and not like data; skip it with "
        "--data-row {}, take it as the header with --header-row {}, or keep it as data with "
        "--header-row {}",
        source, unit, rows[1].line, data[0].line, rows[1].line, line));
  }
  if (header > 0) {
    job.notice(fmt::format("{}: the header is on {} {}; what is above it is skipped as a title",
                           source, unit, line));
  }
  Heading heading{rows[0].cells, line, std::max(data_line, line + 1)};
  if (header > 0)
    heading.unread.push_back(
        fmt::format("the lines above the header (--header-row {} accepts them)", line));
  if (further.count == 0) return heading;
  if (!is_machine_line(rows[1]) && !is_lone_line_of_dashes(rows.subspan(1)))
    heading.names = joined_names(heading.names, rows[1]);
  if (options.data_row) return heading;
  heading.data_line = data.empty() ? rows.back().line + 1 : data[0].line;
  heading.unread.push_back(
      fmt::format("the header's further lines (--data-row {} accepts them)", heading.data_line));
  job.notice(fmt::format("{}: the header takes {} lines, and the data starts on {} {}", source,
                         further.count + 1, unit, heading.data_line));
  return heading;
}

}  // namespace roughcut
