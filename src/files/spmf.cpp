#include "roughcut/files/spmf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "roughcut/files/basket_lines.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

std::string_view take_until(std::string_view& text, auto is_end) {
  const std::string_view taken(text.begin(), std::ranges::find_if(text, is_end));
  text.remove_prefix(taken.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return taken;
}

std::string_view take_spmf_line(std::string_view& text) {
  return trimmed(take_until(text, [](char byte) { return byte == '\n' || byte == '\r'; }));
}

std::string_view take_spmf_word(std::string_view& line) {
  return take_until(line, [](char byte) { return byte == ' ' || byte == '\t'; });
}

bool is_remark(std::string_view line) {
  return line.starts_with('@') || line.starts_with('#') || line.starts_with('%');
}

bool is_item_number(std::string_view word) {
  return std::ranges::all_of(word, [](char byte) { return byte >= '0' && byte <= '9'; });
}

// The end of a set or a sequence, or a time such as `<3>`.
bool is_sequence_mark(std::string_view word) {
  return word == "-1" || word == "-2" || (word.starts_with('<') && word.ends_with('>'));
}

}  // namespace

bool looks_like_spmf(std::string_view text) {
  constexpr std::size_t bytes_to_sample = 1 << 16;
  bool has_sign = false;
  bool has_baskets = false;
  for (std::size_t seen = 0; !text.empty() && seen < bytes_to_sample;) {
    const std::string_view line = take_spmf_line(text);
    if (is_remark(line)) {
      has_sign = true;
      continue;
    }
    seen += line.size();
    has_baskets = has_baskets || !line.empty();
    const std::size_t colon = line.find(':');
    if (colon != line.npos && line.find(' ') != line.npos && line.rfind(':') > colon)
      has_sign = true;
    for (std::string_view items = line.substr(0, colon); !items.empty();) {
      const std::string_view word = take_spmf_word(items);
      if (!is_sequence_mark(word) && !is_item_number(word)) return false;
      has_sign = has_sign || is_sequence_mark(word);
    }
  }
  return has_sign && has_baskets;
}

Sheet parse_spmf(std::string_view text, const std::string& source, Job& job) {
  constexpr std::string_view naming = "@ITEM=";
  std::map<std::string_view, std::string_view> names;
  for (std::string_view rest = text; !rest.empty();) {
    job.check();
    std::string_view line = take_spmf_line(rest);
    if (!line.starts_with(naming)) continue;
    line.remove_prefix(naming.size());
    const std::string_view number = take_until(line, [](char byte) { return byte == '='; });
    if (!line.empty()) names[number] = trimmed(line);
  }

  BasketLinesBuilder builder(source);
  bool has_more = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    job.check();
    const std::string_view line = take_spmf_line(text);
    if (is_remark(line) && !line.starts_with('@')) builder.skip_note();
    if (line.empty() || is_remark(line)) continue;
    const auto place = [&] { return fmt::format("{}, line {}", source, number); };
    std::string_view items = line.substr(0, line.find(':'));
    has_more = has_more || items.size() < line.size();
    for (bool after_set = false; !items.empty();) {
      std::string_view item = take_spmf_word(items);
      after_set = after_set || is_sequence_mark(item);
      if (item.empty() || is_sequence_mark(item)) continue;
      if (!is_item_number(item))
        throw InputError(fmt::format("{}: {} is not an item's number, as SPMF's format asks",
                                     place(), in_quotes(item)));
      if (const auto name = names.find(item); name != names.end()) item = name->second;
      check_cell_size(item.size(), place);
      builder.add(item);
      has_more = has_more || after_set;
    }
    builder.end_basket(number);
  }
  Sheet sheet = std::move(builder).finish();
  sheet.dialect.delimiter = ' ';
  if (has_more) {
    job.notice(source + ": each line is one basket, without its order or its utilities");
    sheet.unread.emplace_back("the items' order or utilities");
  }
  return sheet;
}

}  // namespace roughcut
