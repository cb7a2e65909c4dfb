#include "roughcut/table/column.hpp"

#include <algorithm>
#include <ranges>

#include "roughcut/table/durations.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/table/truth_words.hpp"

namespace roughcut {
namespace {

template <typename Values, typename Value>
std::optional<Code> search(const Values& sorted, Code count, Value wanted) {
  const auto codes = std::views::iota(Code{0}, count);
  const auto found = std::ranges::lower_bound(codes, wanted, {}, [&](Code c) { return sorted[c]; });
  if (found == codes.end() || sorted[*found] != wanted) return std::nullopt;
  return *found;
}

// The form of labels comes first, so that every label finds its own value.
std::optional<double> number_in(std::string_view text, char decimal_mark) {
  if (const auto plain = parse_number(text)) return plain;
  for (const char mark : {decimal_mark, ','}) {
    if (const auto written = parse_written_number(text, mark)) return written->value;
  }
  return std::nullopt;
}

}  // namespace

std::string Column::label(Code code) const {
  if (code == missing) return {};
  if (kind == Kind::number) return format_number(numbers[code]);
  if (kind == Kind::date) return format_date(numbers[code]);
  return std::string(texts[code]);
}

std::string Column::spelling(Code code) const {
  return spellings.empty() ? label(code) : std::string(spellings[code]);
}

std::optional<Code> Column::find(std::string_view text) const {
  text = trimmed(text);
  if (text.empty() || text == "?") return missing;
  const Code present = present_values();
  std::optional<Code> found;
  if (kind == Kind::number || kind == Kind::date) {
    if (is_missing_word(text)) return missing;
    auto number = kind == Kind::number ? number_in(text, decimal_mark)
                                       : parse_date(text, date_order, first_year);
    if (!number) number = kind == Kind::date ? parse_numeric_date(text) : parse_duration(text);
    if (number) found = search(numbers, present, *number);
  } else if (kind == Kind::boolean) {
    const std::optional<bool> truth = parse_truth(text);
    if (truth) found = search(texts, present, std::string_view(*truth ? "true" : "false"));
  } else {
    found = search(texts, present, text);
  }
  if (found) return found;
  if (missing && spelling(*missing) == text) return missing;
  if (kind != Kind::text || (aliases.empty() && is_ascii(text))) return std::nullopt;

  std::string alias = plain_form(text);
  if (const auto plain = search(texts, present, std::string_view(alias))) return plain;
  if (const auto number = number_in(text, decimal_mark)) alias = format_number(*number);
  if (const auto date = parse_date(text, date_order, first_year)) alias = format_date(*date);
  if (const auto time = parse_time_of_day(text)) alias = format_time(*time);
  const auto next = std::ranges::lower_bound(aliases, std::pair(alias, Code{0}));
  if (next == aliases.end() || next->first != alias) return std::nullopt;
  return next->second;
}

}  // namespace roughcut
