#include "roughcut/privacy/mistakes/other_writing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

ColumnPlan::Scale scale_of(const Column& column) {
  if (column.unit == Unit::percent) return ColumnPlan::Scale::percent;
  for (Code value = 0; value < column.texts.size(); ++value) {
    const auto number = parse_written_number(column.texts[value]);
    if (number && number->unit == "%") return ColumnPlan::Scale::percent;
  }
  const bool has_shares = column.kind == Kind::text ? looks_like_shares(numbers_among_words(column))
                                                    : looks_like_shares(column);
  return has_shares ? ColumnPlan::Scale::shares : ColumnPlan::Scale::plain;
}

void refuse_other_scale(const ColumnPlan& rules, const Column& column, const std::string& source) {
  using Scale = ColumnPlan::Scale;
  if (!rules.minds_scale()) return;
  const Scale scale = scale_of(column);
  if (scale == Scale::plain || rules.scale == scale) return;
  const auto words = [](Scale one) {
    return one == Scale::percent ? "percentages such as 90%" : "shares such as 0.9";
  };
  throw InputError(
      fmt::format("{}: column {} has {}, and the plan was made for {}; write them as it has them",
                  source, in_quotes(column.name), words(scale), words(rules.scale)));
}

void refuse_lost_zeros(const ColumnPlan& rules, std::span<const ValuePattern> patterns,
                       const Column& column, const std::string& source) {
  for (Code value = 0; rules.digits > 0 && value < column.present_values(); ++value) {
    const std::string code = column.label(value);
    if (code.size() >= rules.digits || !is_numeral(code)) continue;
    const std::string padded = fmt::format("{:0>{}}", code, rules.digits);
    const auto prefix_differs = [&](const ColumnPlan::Prefix& rule) {
      return code.starts_with(rule.prefix) != padded.starts_with(rule.prefix);
    };
    const auto pattern_differs = [&](const ValuePattern& pattern) {
      return pattern.matches(code) != pattern.matches(padded);
    };
    if (std::ranges::none_of(rules.prefixes, prefix_differs) &&
        std::ranges::none_of(patterns, pattern_differs))
      continue;
    throw InputError(fmt::format(
        "{}: the code {} in column {} may have been {}, as the plan's have {} digits; restore the "
        "zeros, or make a new plan",
        source, code, in_quotes(column.name), padded, rules.digits));
  }
}

}  // namespace

void note_writing(ColumnPlan& plan, const Column& column) {
  if (plan.role != ColumnPlan::Role::known && plan.role != ColumnPlan::Role::target) return;
  plan.scale = scale_of(column);
  if (column.role == ColumnRole::measure || column.kind == Kind::date) return;
  std::size_t digits = 0;
  for (Code value = 0; value < column.present_values(); ++value) {
    const std::string code = column.label(value);
    if (!is_numeral(code)) continue;
    if (digits != 0 && digits != code.size()) return;
    digits = code.size();
  }
  plan.digits = digits > 1 ? digits : 0;
}

void refuse_other_writing(const Plan& plan, std::span<const Column> columns,
                          const std::string& source) {
  const std::vector<std::vector<ValuePattern>> patterns = plan.patterns_by_column();
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const ColumnPlan& rules = plan.columns[place];
    refuse_other_scale(rules, columns[place], source);
    refuse_lost_zeros(rules, patterns[place], columns[place], source);
  }
}

}  // namespace roughcut
