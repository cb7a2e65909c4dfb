#include "roughcut/taxonomy/label_extent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "roughcut/table/bands.hpp"
#include "roughcut/table/durations.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

Extent just(double number) {
  return {number, std::nextafter(number, std::numeric_limits<double>::infinity())};
}

// `Under 18` as `<18`, and `5 or more` as `>=5`. Empty for any other label.
std::string as_comparison(std::string_view label) {
  using Words = std::pair<std::string_view, std::string_view>;
  constexpr Words starts[] = {{"\u2264", "<="},    {"\u2265", ">="}, {"under ", "<"},
                              {"less than ", "<"}, {"over ", ">"},   {"more than ", ">"}};
  constexpr Words ends[] = {{" or more", ">="},  {" or over", ">="}, {" and over", ">="},
                            {" or older", ">="}, {" or less", "<="}, {" or under", "<="},
                            {" and under", "<="}};
  for (const auto& [words, sign] : starts) {
    if (spells(label.substr(0, words.size()), words))
      return std::string(sign).append(label.substr(words.size()));
  }
  for (const auto& [words, sign] : ends) {
    const std::size_t size = label.size() - std::min(words.size(), label.size());
    if (spells(label.substr(size), words)) return std::string(sign).append(label.substr(0, size));
  }
  return {};
}

// Reads `A to B`, `A to <B` and `>=A`, where `read` gives the extent of one end.
template <typename Read>
std::optional<Extent> with_ends(std::string_view label, Read read) {
  const std::string with_sign = as_comparison(label);
  if (!with_sign.empty()) label = with_sign;
  if (label.starts_with('<') || label.starts_with('>')) {
    const bool or_equal = label.substr(1).starts_with('=');
    const std::optional<Extent> bound = read(trimmed(label.substr(or_equal ? 2 : 1)));
    if (!bound) return std::nullopt;
    if (label[0] == '<') return Extent{.below = or_equal ? bound->below : bound->from};
    return Extent{.from = or_equal ? bound->from : bound->below};
  }
  if (label.starts_with("from ")) label.remove_prefix(std::string_view("from ").size());
  constexpr std::string_view joint = " to ";
  const std::size_t at = label.find(joint);
  if (at == std::string_view::npos) return read(label);
  const std::string_view end = label.substr(at + joint.size());
  const std::optional<Extent> low = read(label.substr(0, at));
  const std::optional<Extent> high = read(end.substr(end.starts_with('<') ? 1 : 0));
  if (!low || !high) return std::nullopt;
  return Extent{low->from, end.starts_with('<') ? high->from : high->below};
}

std::optional<Extent> one_number(std::string_view text) {
  while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9')
    text.remove_prefix(1);
  for (const char mark : {'.', ','}) {
    if (const auto number = parse_written_number(text, mark)) return just(number->value);
  }
  const auto seconds = parse_duration(text);
  return seconds ? std::optional(just(*seconds)) : std::nullopt;
}

std::optional<Extent> one_period(std::string_view text) {
  if (text.ends_with("-*") || text.ends_with(" *")) text.remove_suffix(2);
  auto date = parse_date(text);
  if (!date) date = parse_compact_date(text);
  if (date)
    return text.find_first_of(":T") == text.npos ? extent_of(Period::day, *date) : just(*date);
  const std::string start(text);
  if (const auto month = parse_date(start + "-01"); month && text.size() == 7)
    return extent_of(Period::month, *month);
  const auto year = parse_date(start.substr(0, 4) + "-01-01");
  if (!year || text.size() < 4) return std::nullopt;
  if (text.size() == 4) return extent_of(Period::year, *year);
  if (text.size() != 7 || text.substr(4, 2) != "-Q" || text[6] < '1' || text[6] > '4')
    return std::nullopt;
  constexpr double long_quarter = 92 * seconds_per_day;
  return extent_of(Period::quarter, *year + (text[6] - '1') * long_quarter);
}

}  // namespace

std::optional<Extent> interval_of_label(std::string_view label) {
  if (const auto band = parse_band(label)) {
    return Extent{band->excludes_low ? just(band->low).below : band->low,
                  band->excludes_high ? band->high : just(band->high).below};
  }
  if (!label.ends_with('+')) return with_ends(label, one_number);
  const auto least = one_number(label.substr(0, label.size() - 1));
  return least ? std::optional(Extent{.from = least->from}) : std::nullopt;
}

std::optional<Extent> period_of_label(std::string_view label) {
  return with_ends(label, one_period);
}

}  // namespace roughcut
