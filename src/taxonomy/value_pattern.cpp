#include "roughcut/taxonomy/value_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/diagnoses.hpp"
#include "roughcut/table/durations.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/built/outline.hpp"
#include "roughcut/taxonomy/label_extent.hpp"

namespace roughcut {
namespace {

using Scale = ValuePattern::Scale;
using Ends = std::pair<std::string_view, std::string_view>;

bool is_comparison(std::string_view text) {
  return text.starts_with('<') || text.starts_with('>');
}

bool is_prefix(std::string_view text) {
  return text.size() > 1 && text.ends_with('*') && text.find("..") == std::string_view::npos;
}

std::optional<Ends> ends_of(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const Ends ends{trimmed(text.substr(0, dots)), trimmed(text.substr(dots + 2))};
  return ends.first.empty() || ends.second.empty() ? std::nullopt : std::optional(ends);
}

std::optional<Extent> extent_on(Scale scale, std::string_view label) {
  return scale == Scale::date ? period_of_label(label) : interval_of_label(label);
}

Scale scale_for(std::string_view text, const Column& column) {
  const auto ends = ends_of(text);
  const auto is_code = [](std::string_view end) { return !interval_of_label(end); };
  if (diagnoses_in(column)) return Scale::diagnosis;
  if (is_prefix(text)) return Scale::code;
  const std::string_view bound = ends ? ends->first : trimmed(text.substr(text[1] == '=' ? 2 : 1));
  if (column.role == ColumnRole::date || column.kind == Kind::date || parse_date(bound))
    return Scale::date;
  if (!ends) return Scale::number;
  if (is_code(ends->first) || is_code(ends->second)) return Scale::code;
  if (column.role != ColumnRole::code) return Scale::number;
  // Codes with a dot are under the one without, whichever classification they are of.
  for (Code code = 0; code < column.values; ++code) {
    const auto dotted = parse_diagnosis(column.label(code), Icd::nine);
    if (dotted && dotted->dotted && dotted->revision == Icd::nine) return Scale::diagnosis;
  }
  const bool has_zeros = ends->first.starts_with('0') && ends->first.size() == ends->second.size();
  return column.kind == Kind::text && has_zeros ? Scale::code : Scale::number;
}

// A bound that is written as the column's cells are, such as `$1,250` or `25/06/2021`, in the form
// that rules and plans read without the column.
std::string plain_bound(std::string_view bound, const Column& column) {
  if (column.kind == Kind::date && !period_of_label(bound)) {
    if (const auto date = parse_date(bound, column.date_order, column.first_year))
      return format_date(*date);
  }
  if (column.kind == Kind::number && !parse_number(bound)) {
    for (const char mark : {column.decimal_mark, '.', ','}) {
      if (const auto number = parse_written_number(bound, mark))
        return format_number(number->value);
    }
    if (const auto seconds = parse_duration(bound)) return format_number(*seconds);
  }
  return std::string(bound);
}

std::string with_plain_bounds(std::string_view text, const Column& column) {
  if (column.numbers.empty()) return std::string(text);
  if (is_comparison(text)) {
    const std::size_t sign = text[1] == '=' ? 2 : 1;
    return fmt::format("{}{}", text.substr(0, sign),
                       plain_bound(trimmed(text.substr(sign)), column));
  }
  const auto ends = ends_of(text);
  if (!ends) return std::string(text);
  return plain_bound(ends->first, column) + ".." + plain_bound(ends->second, column);
}

// Where leading zeros were dropped, 42* could be 042 and its subcodes, or 420 to 429.
void refuse_short_prefix(std::string_view text, const Column& column) {
  const std::string digits(text.substr(0, text.size() - 1));
  if (digits.size() > 2 || !is_numeral(digits) || digits[0] == '0') return;
  for (Code code = 0; code < column.values; ++code) {
    const std::string label = column.label(code);
    if (label.substr(0, label.find_first_of(".,")) != digits) continue;
    throw InputError(fmt::format(
        "column {0} has the code {1}, so {2} could be meant in two ways; write {3:0>3}* or "
        "{3:0<3}..{3:9<3}",
        in_quotes(column.name), label, text, digits));
  }
}

// Beside 21201, the code 2134 may have been 02134, as a built taxonomy takes it.
void refuse_prefix_of_unpadded(std::string_view text, const Column& column) {
  const std::string digits(text.substr(0, text.size() - 1));
  if (column.role != ColumnRole::code || !is_numeral(digits) ||
      !holds_codes(column, /*nominal=*/true))
    return;
  const std::size_t length = padded_length(column);
  for (Code code = 0; code < column.present_values() && digits.size() <= length; ++code) {
    const std::string label = column.label(code);
    const std::string padded = fmt::format("{:0>{}}", label, length);
    if (!is_numeral(label) || label.starts_with(digits) == padded.starts_with(digits)) continue;
    const auto filled = [&](char digit) {
      const std::string full = digits + std::string(length - digits.size(), digit);
      return full.substr(std::min(full.find_first_not_of('0'), length - 1));
    };
    throw InputError(fmt::format(
        "column {} has the code {}, which may have been {}, so {} could be meant in two ways; "
        "write a range, such as {}..{}",
        in_quotes(column.name), label, padded, text, filled('0'), filled('9')));
  }
}

// A number or a date among words, as it would be written on its own.
std::string plain_label(Scale scale, const Column& column, Code code) {
  std::string label = column.label(code);
  if (scale == Scale::number) {
    if (const auto number = parse_written_number(label, column.decimal_mark))
      return format_number(number->value);
  } else if (scale == Scale::date) {
    if (const auto date = parse_date(label, column.date_order, column.first_year))
      return format_date(*date);
  }
  return label;
}

}  // namespace

const std::vector<std::string>& ValuePattern::scale_names() {
  static const std::vector<std::string> names{"number", "date", "code", "diagnosis"};
  return names;
}

std::string ValuePattern::key_of(std::string_view code) const {
  const bool is_stem = code.ends_with('*');
  std::string key = folded(code.substr(0, code.size() - (is_stem ? 1 : 0)));
  const bool is_lettered = !key.empty() && key[0] >= 'a';
  if (scale != Scale::diagnosis && !is_lettered) return key;
  const std::size_t dot = key.find_first_of(".,");
  const std::size_t category = std::min(dot, key.size());
  if (dot != std::string::npos) key.erase(dot, 1);
  const bool is_whole_category = !is_stem || dot != std::string::npos;
  if (category < 3 && is_whole_category && is_numeral(key.substr(0, category)))
    key.insert(0, 3 - category, '0');
  return key;
}

std::optional<ValuePattern> ValuePattern::parse(std::string_view text, Scale scale) {
  text = trimmed(text);
  ValuePattern pattern{.text = std::string(text), .scale = scale};
  const auto ends = is_prefix(text) ? Ends{text, text} : ends_of(text);
  if (scale == Scale::code || scale == Scale::diagnosis) {
    if (!ends) return std::nullopt;
    pattern.first = pattern.key_of(ends->first);
    pattern.last = pattern.key_of(ends->second);
    return pattern.first.empty() || pattern.last.empty() ? std::nullopt : std::optional(pattern);
  }
  if (!ends && !is_comparison(text)) return std::nullopt;
  const auto low = extent_on(scale, ends ? ends->first : text);
  const auto high = extent_on(scale, ends ? ends->second : text);
  if (!low || !high) return std::nullopt;
  pattern.from = low->from;
  pattern.below = high->below;
  return pattern;
}

std::optional<ValuePattern> ValuePattern::parse(std::string_view text, const Column& column) {
  text = trimmed(text);
  if (text.size() < 2 || !(is_comparison(text) || is_prefix(text) || ends_of(text)))
    return std::nullopt;
  const Scale scale = scale_for(text, column);
  if (scale == Scale::diagnosis && is_comparison(text)) {
    throw InputError(
        fmt::format("column {} holds diagnoses, so write a range, such as 290..319, "
                    "in place of {}",
                    in_quotes(column.name), in_quotes(text)));
  }
  if (scale == Scale::diagnosis && is_prefix(text)) refuse_short_prefix(text, column);
  if (scale == Scale::code && is_prefix(text)) refuse_prefix_of_unpadded(text, column);
  const bool is_ordered = scale == Scale::number || scale == Scale::date;
  auto pattern = parse(is_ordered ? with_plain_bounds(text, column) : std::string(text), scale);
  if (pattern && (pattern->from >= pattern->below ||
                  pattern->first.substr(0, pattern->last.size()) > pattern->last)) {
    throw InputError(fmt::format("the range {} of column {} ends before it starts; swap its ends",
                                 in_quotes(text), in_quotes(column.name)));
  }
  return pattern;
}

void refuse_doubtful_bounds(std::string_view text, const Column& column) {
  if (column.kind != Kind::number || column.decimal_mark != ',') return;
  const std::string_view bound = text.substr(std::min(text.find_first_not_of("<>= "), text.size()));
  const auto [low, high] = ends_of(text).value_or(Ends{bound, bound});
  for (const std::string_view end : {low, high}) {
    const auto plain = parse_number(end);
    const auto written = parse_written_number(end, ',');
    if (!plain || !written || *plain == written->value) continue;
    std::string with_comma(end);
    std::ranges::replace(with_comma, '.', ',');
    throw InputError(fmt::format(
        "column {} has a decimal comma, so {} could be meant in two ways; write {} or {}",
        in_quotes(column.name), end, format_number(written->value), with_comma));
  }
}

bool ValuePattern::matches(std::string_view label) const {
  label = trimmed(label);
  if (scale == Scale::number || scale == Scale::date) {
    const auto extent = extent_on(scale, label);
    return extent && extent->from >= from && extent->below <= below;
  }
  const Chapter* const chapter = chapter_labelled(label);
  std::string low = key_of(chapter != nullptr ? chapter->first : label);
  std::string high = chapter != nullptr ? key_of(chapter->last) : low;
  if (low.empty()) return false;
  if (chapter != nullptr || label.ends_with('*')) {
    low.resize(std::max(low.size(), first.size()), '0');
    high.resize(std::max(high.size(), last.size()), '9');
  }
  // `unknown` sorts between T00 and Z99, but is no code.
  if (first != last && high.find_first_of("0123456789") == std::string::npos &&
      last.find_first_of("0123456789") != std::string::npos)
    return false;
  return low >= first && high.substr(0, last.size()) <= last;
}

bool ValuePattern::matches(const Column& column, Code code) const {
  if (code == column.missing) return false;
  const bool is_ordered = scale == Scale::number || scale == Scale::date;
  if (is_ordered && !column.numbers.empty())
    return column.numbers[code] >= from && (column.numbers[code] < below || std::isinf(below));
  return matches(plain_label(scale, column, code));
}

bool ValuePattern::cannot_read(const Column& column, Code code) const {
  if ((scale != Scale::number && scale != Scale::date) || column.kind != Kind::text) return false;
  const std::string label = plain_label(scale, column, code);
  return label.find_first_of("0123456789") != std::string::npos && !label.ends_with('*') &&
         !extent_on(scale, label);
}

}  // namespace roughcut
