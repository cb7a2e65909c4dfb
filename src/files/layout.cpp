#include "roughcut/files/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <utility>

#include "roughcut/files/header_row.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

using Position = RecordSplitter::Position;

// On a tie the earlier wins, since text holds commas far more often than the others.
constexpr std::string_view delimiters = "\t;|,";
constexpr std::array<std::pair<char, std::string_view>, 5> delimiter_names{
    {{',', "comma"}, {';', "semicolon"}, {'\t', "tab"}, {'|', "bar"}, {' ', "space"}}};
constexpr std::size_t sample_bytes = 1 << 18;

// Reads the line end and Excel's `sep=;`, which settles the delimiter unless the user has.
Position read_preamble(std::string_view text, Dialect& dialect, std::optional<char>& delimiter) {
  const std::size_t end = std::min(text.substr(0, sample_bytes).find_first_of("\r\n"), text.size());
  if (text.substr(end, 2) == "\r\n") {
    dialect.line_end = "\r\n";
  } else if (text.substr(end, 1) == "\r") {
    dialect.line_end = "\r";
  }
  std::string_view line = text.substr(0, end);
  if (line.starts_with('"') && line.substr(1).ends_with('"'))
    line = line.substr(1, line.size() - 2);
  if (line.size() < 5 || !spells(line.substr(0, 4), "sep=") || line[4] == '"' ||
      line.find_first_not_of(std::string{line[4], ' '}, 5) != std::string_view::npos)
    return {};
  dialect.sep_line = true;
  if (!delimiter) delimiter = line[4];
  return {std::min(end + dialect.line_end.size(), text.size()), 2};
}

struct Sample {
  char delimiter = ',';
  std::vector<SampleRow> rows;
  std::vector<Position> ends;
  std::size_t header = 0;
  double evenness = 0;
};

// A fault after the first row ends the sample: it may only mean that the delimiter is wrong.
Sample take_sample(std::string_view text, std::string_view source, char delimiter, Position start) {
  constexpr std::size_t fewest_rows = 5;
  Sample sample{.delimiter = delimiter};
  RecordSplitter records(text, delimiter, source, start);
  try {
    while (sample.rows.size() < sample_rows &&
           (sample.rows.size() < fewest_rows ||
            records.position().offset - start.offset < sample_bytes) &&
           records.next(limits::columns)) {
      check_shape(records.place(), records.cells().size());
      if (records.is_blank()) continue;
      const bool gap = !sample.ends.empty() && sample.ends.back().line < records.line();
      sample.rows.push_back(
          {records.line(), {records.cells().begin(), records.cells().end()}, gap});
      sample.ends.push_back(records.position());
    }
  } catch (const InputError&) {
    if (sample.rows.empty()) throw;
  }
  return sample;
}

// The share of the rows from the header on that have as many cells as it has, give or take empty
// ones at the end; 0 for a single column.
double evenness(const Sample& sample) {
  const auto rows = std::span(sample.rows).subspan(sample.header);
  const std::vector<std::string>& header = rows[0].cells;
  const auto used_length = [](const std::vector<std::string>& cells) {
    return static_cast<std::size_t>(cells.rend() - std::find_if(cells.rbegin(), cells.rend(),
                                                                std::not_fn(&std::string::empty)));
  };
  if (header.size() < 2) return 0;
  const std::size_t named = used_length(header);
  const auto even = std::ranges::count_if(rows, [&](const SampleRow& row) {
    return row.cells.size() >= named && used_length(row.cells) <= header.size();
  });
  return static_cast<double>(even) / static_cast<double>(rows.size());
}

}  // namespace

std::string_view without_fence(std::string_view text) {
  constexpr std::string_view fence = "```";
  const std::string_view bare = trimmed(text);
  const std::size_t first_end = bare.find_first_of("\r\n");
  if (!bare.starts_with(fence) || !bare.ends_with(fence) || first_end == bare.npos) return text;
  return bare.substr(first_end, bare.find_last_of("\r\n") + 1 - first_end);
}

Position skip_to_line(std::string_view text, Position at, std::size_t line) {
  for (; at.line < line && at.offset < text.size(); ++at.line) {
    at.offset = std::min(text.find_first_of("\r\n", at.offset), text.size() - 1);
    at.offset += text.substr(at.offset, 2) == "\r\n" ? 2 : 1;
  }
  return at;
}

TableLayout table_layout(std::string_view text, std::string_view source,
                         std::optional<char> delimiter, std::optional<std::size_t> header_line) {
  TableLayout layout;
  const Position start =
      skip_to_line(text, read_preamble(text, layout.dialect, delimiter), header_line.value_or(0));
  std::optional<Sample> best;
  std::exception_ptr fault;
  for (const char tried : delimiter ? std::string_view(&*delimiter, 1) : delimiters) {
    const bool is_last_resort = delimiter || tried == ',';
    if (!is_last_resort && text.substr(start.offset, sample_bytes).find(tried) == text.npos)
      continue;
    try {
      Sample sample = take_sample(text, source, tried, start);
      if (sample.rows.empty()) continue;
      sample.header = header_line ? 0 : find_header(sample.rows);
      sample.evenness = evenness(sample);
      if (sample.evenness == 0 && !is_last_resort) continue;
      // Under a wrong delimiter that every row holds, the true header passes for a title.
      const auto merit = [](const Sample& of) {
        const auto line = static_cast<std::ptrdiff_t>(of.rows[of.header].line);
        return std::tuple(of.evenness, -line);
      };
      if (!best || merit(sample) > merit(*best)) best = std::move(sample);
    } catch (const InputError&) {
      fault = std::current_exception();
    }
  }
  if (fault && (!best || best->evenness == 0)) std::rethrow_exception(fault);
  if (!best) {
    throw InputError(header_line
                         ? fmt::format("{} is empty from line {} on, where --header-row points",
                                       source, *header_line)
                         : fmt::format("{} is empty: it has no header and no rows", source));
  }
  layout.dialect.delimiter = best->delimiter;
  layout.header_line = best->rows[best->header].line;
  layout.header = best->rows[best->header].cells;
  // Delimiters that trail after the header alone make no columns.
  std::size_t longest = 1;
  for (const SampleRow& row : std::span(best->rows).subspan(best->header + 1))
    longest = std::max(longest, row.cells.size());
  while (layout.header.size() > longest && layout.header.back().empty()) layout.header.pop_back();
  layout.title_rows = best->header;
  layout.body = best->ends[best->header];
  best->rows[best->header].cells = layout.header;
  layout.sample = std::move(best->rows);
  return layout;
}

RaggedLayout ragged_layout(std::string_view text, std::optional<char> delimiter,
                           std::size_t title_lines) {
  RaggedLayout layout;
  layout.body = skip_to_line(text, read_preamble(text, layout.dialect, delimiter), title_lines + 1);
  while (text.substr(layout.body.offset).starts_with("# ")) {
    layout.body = skip_to_line(text, layout.body, layout.body.line + 1);
    layout.has_notes = true;
  }
  if (delimiter) {
    layout.dialect.delimiter = *delimiter;
    return layout;
  }
  // For each delimiter: the lines on which it comes before a `*`, and those that it splits.
  std::array<std::pair<std::size_t, std::size_t>, delimiters.size()> votes{};
  std::array<bool, delimiters.size()> seen{};
  const std::string_view sample = text.substr(layout.body.offset, sample_bytes);
  bool quoted = false;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    // A quote in the middle of a cell, as in 5" disk, opens nothing.
    if (sample[at] == '"')
      quoted = !quoted &&
               (at == 0 || std::string_view("\t;|, \r\n\"").find(sample[at - 1]) != text.npos);
    if (!quoted && (sample[at] == '\n' || sample[at] == '\r')) seen = {};
    const std::size_t index = delimiters.find(sample[at]);
    if (quoted || index == std::string_view::npos) continue;
    if (trimmed(sample.substr(at + 1, 2)) == "*") ++votes[index].first;
    if (!std::exchange(seen[index], true)) ++votes[index].second;
  }
  const std::size_t best = std::ranges::max_element(votes) - votes.begin();
  if (votes[best].second == 0) {
    // The format of the frequent itemset benchmarks: numbers with spaces between them.
    if (sample.find(' ') != text.npos && sample.find_first_not_of("0123456789 \"\r\n") == text.npos)
      layout.dialect.delimiter = ' ';
    return layout;
  }
  layout.dialect.delimiter = delimiters[best];
  for (std::size_t index = 0; index < votes.size(); ++index) {
    if (index != best && 2 * votes[index].second > votes[best].second)
      layout.rival = delimiters[index];
  }
  return layout;
}

std::string delimiter_name(char delimiter) {
  for (const auto& [byte, name] : delimiter_names) {
    if (byte == delimiter) return std::string(name);
  }
  return {delimiter};
}

char parse_delimiter(std::string_view text) {
  for (const auto& [byte, name] : delimiter_names) {
    if (name == text) return byte;
  }
  if (text == "\\t") return '\t';
  if (text.size() == 1 && text.find_first_of("\"\r\n") == text.npos) return text[0];
  throw InputError("--delimiter takes comma, semicolon, tab, bar, space or one character, not " +
                   in_quotes(text));
}

}  // namespace roughcut
