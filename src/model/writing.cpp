#include "roughcut/model/writing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/utf8.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"

namespace roughcut {
namespace {

std::vector<std::string> signs_of(const Column& column) {
  std::set<std::string> signs;
  for (Code code = 0; code < column.spellings.size(); ++code) {
    if (code == column.missing || !std::isfinite(column.numbers[code])) continue;
    for (std::string_view rest = column.spellings[code]; !rest.empty();) {
      const char first = rest.front();
      const bool plain = (first >= '0' && first <= '9') || first == column.decimal_mark ||
                         first == '-' || first == '+' || first == 'e' || first == 'E';
      const std::size_t bytes = plain ? 1 : std::max<std::size_t>(first_character(rest).bytes, 1);
      if (!plain) signs.emplace(rest.substr(0, bytes));
      rest.remove_prefix(bytes);
    }
  }
  return {signs.begin(), signs.end()};
}

// Any but ISO 8601, serial days and 20240301.
bool has_local_dates(const Column& column) {
  constexpr double past_compact_dates = 1e8;
  for (Code code = 0; column.kind == Kind::date && code < column.spellings.size(); ++code) {
    const std::string_view text = column.spellings[code];
    const bool is_iso = text.size() >= 10 && text[4] == '-' && text[7] == '-';
    const bool is_days = parse_number(text).value_or(past_compact_dates) < past_compact_dates;
    if (code != column.missing && !is_iso && !is_days) return true;
  }
  return false;
}

// Moving the point in the digits gives the very number that `0.123` is, and dividing may not.
double hundredth_of(double number) {
  return parse_number(format_number(number) + "e-2").value_or(number / 100);
}

}  // namespace

Writing writing_of(const Column& column) {
  Writing writing{conventions_of(column)};
  writing.needs_type = column.unit == Unit::duration || has_local_dates(column);
  if (column.kind != Kind::number || column.unit == Unit::duration) return writing;
  writing.signs = signs_of(column);
  const std::span<const double> numbers = column.present_numbers();
  if (column.unit == Unit::none && !numbers.empty() && numbers.front() >= -1 && numbers.back() <= 1)
    writing.percent = Writing::Percent::share;
  return writing;
}

ColumnForm form_of(const Feature& feature) {
  const Writing& writing = feature.writing;
  ColumnForm form{feature.name, writing.conventions};
  if (std::ranges::count(writing.signs, "%") > 0) form.unit = Unit::percent;
  if (feature.kind == Kind::number && writing.needs_type) form.unit = Unit::duration;
  form.is_text = feature.kind == Kind::text && spells_a_number_twice(feature.values);
  return form;
}

CellOptions options_for(const Model& model, const Feature& feature, CellOptions options) {
  options.missing.insert(options.missing.end(), model.missing.begin(), model.missing.end());
  options.earlier = feature.writing.conventions;
  return options;
}

bool has_percent_shares(const Feature& feature, const Sheet& sheet, std::size_t index) {
  using enum Writing::Percent;
  const Writing::Percent percent = feature.writing.percent;
  const auto is_workbook = [&] { return folded(sheet.source).find(".xls") != std::string::npos; };
  return (percent == share || (percent == share_if_typed && is_workbook())) &&
         sheet.columns[index].texts.bytes().find('%') != std::string_view::npos;
}

void refuse_doubtful_shares(const Feature& feature, const Sheet& sheet, std::size_t index,
                            std::span<const double> numbers) {
  const SheetColumn& stored = sheet.columns[index];
  if (std::ranges::count(feature.writing.signs, "%") == 0 ||
      stored.texts.bytes().find('%') != std::string_view::npos ||
      std::ranges::any_of(numbers, [](double number) { return std::abs(number) > 1; })) {
    return;
  }
  const auto share =
      std::ranges::find_if(numbers, [](double number) { return number > std::floor(number); });
  if (share == numbers.end()) return;
  throw InputError(
      fmt::format("{0}: {1} in column {2} could be {1}% or {3:g}%, since the model learned it from "
                  "percentages; "
                  "write the cells with a % sign",
                  sheet.source, format_number(*share), in_quotes(stored.name), *share * 100));
}

Column read_feature(const Model& model, const Feature& feature, const Sheet& sheet,
                    std::size_t index, const CellOptions& options, std::vector<Code>* unreadable) {
  Column column = read_column(sheet, index, options_for(model, feature, options),
                              feature.split ? feature.split->kind : feature.kind, unreadable);
  if (column.kind != Kind::number || !has_percent_shares(feature, sheet, index)) return column;
  for (Code code = 0; code < column.spellings.size(); ++code) {
    if (column.spellings[code].find('%') != std::string_view::npos)
      column.numbers[code] = hundredth_of(column.numbers[code]);
  }
  return column;
}

}  // namespace roughcut
