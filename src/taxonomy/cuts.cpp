#include "roughcut/taxonomy/cuts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/serial_days.hpp"
#include "roughcut/taxonomy/cuts/entropy_cuts.hpp"
#include "roughcut/taxonomy/cuts/even_cuts.hpp"
#include "roughcut/taxonomy/cuts/round_points.hpp"
#include "roughcut/taxonomy/identifiers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_uncut_numbers = 12;
constexpr Count most_intervals = 10'000;
constexpr std::size_t most_points_announced = 20;

struct Method {
  std::string name = "entropy";
  Count intervals = 4;
  std::vector<double> points;
  Kind kind = Kind::number;  // Of the points.

  [[nodiscard]] bool suits(const Column& column) const {
    return points.empty() || kind == column.kind;
  }

  // Whoever sees 45376 in the cells of a date column may write its points so too.
  void take_serial_days() {
    if (kind != Kind::number || !std::ranges::all_of(points, is_serial_day)) return;
    std::ranges::transform(points, points.begin(), seconds_of_serial);
    kind = Kind::date;
  }
};

std::optional<double> finite_number(std::string_view text) {
  const std::optional<double> number = parse_number(trimmed(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

Method read_method(std::string_view text) {
  if (text == "entropy") return {};
  const std::string_view name = text.substr(0, text.find(':'));
  if (name == "quantiles" || name == "widths") {
    if (name == text) return {std::string(name)};
    const double count = finite_number(text.substr(name.size() + 1)).value_or(0);
    if (count >= 2 && count <= most_intervals && count == std::floor(count)) {
      return {std::string(name), static_cast<Count>(count)};
    }
    throw InputError(fmt::format("--cuts {}: the number of intervals must be from 2 to {}", text,
                                 most_intervals));
  }
  Method method{"points"};
  if (!finite_number(text.substr(0, text.find(',')))) method.kind = Kind::date;
  bool all_read = !text.empty();
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view written = trimmed({part.begin(), part.end()});
    const auto point = method.kind == Kind::date ? parse_date(written) : finite_number(written);
    all_read &= point.has_value();
    method.points.push_back(point.value_or(0));
  }
  if (!all_read) {
    throw InputError(
        fmt::format("--cuts takes entropy, quantiles:N, widths:N or points such as 18,40,65 or "
                    "2024-01-01,2024-07-01, with COL= in front for one column; not '{}'",
                    text));
  }
  std::ranges::sort(method.points);
  method.points.erase(std::ranges::unique(method.points).begin(), method.points.end());
  return method;
}

// Empty if the column can be cut.
std::string_view why_not_cut(const Table& table, const Taxonomies& taxonomies, const Target& target,
                             std::size_t index) {
  if (std::ranges::count(target.columns, index) > 0) return "it is the target";
  if (index < table.nominal.size() && table.nominal[index])
    return "it holds codes, or --nominal names it; --role COL=measure says that it holds numbers";
  if (index < taxonomies.size() && taxonomies[index]) return "it has a taxonomy";
  const Kind kind = table.columns[index].kind;
  if (kind != Kind::number && kind != Kind::date)
    return "not all of its cells are numbers, or dates";
  return {};
}

// For each column, how to cut it, if at all.
std::vector<std::optional<Method>> choose_methods(const Table& table, const Taxonomies& taxonomies,
                                                  const Target& target, const CutOptions& options) {
  std::vector<std::optional<Method>> methods(table.columns.size());
  Method usual;
  for (const std::string_view text : options.cuts) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string_view::npos) {
      usual = read_method(text);
      continue;
    }
    const std::size_t index = table.column_index(text.substr(0, equals), "--cuts");
    if (const auto reason = why_not_cut(table, taxonomies, target, index); !reason.empty()) {
      throw InputError(
          fmt::format("--cuts cannot cut the column '{}': {}", table.columns[index].name, reason));
    }
    Method& method = methods[index].emplace(read_method(text.substr(equals + 1)));
    if (!method.suits(table.columns[index])) method.take_serial_days();
    if (!method.suits(table.columns[index])) {
      throw InputError(
          fmt::format("--cuts {}: that column's points must be {}", text,
                      method.kind == Kind::date ? "numbers" : "dates, such as 2024-07-01"));
    }
  }
  for (std::size_t index = 0; index < methods.size(); ++index) {
    if (methods[index] || !why_not_cut(table, taxonomies, target, index).empty()) continue;
    const Column& column = table.columns[index];
    if (column.present_numbers().size() <= most_uncut_numbers ||
        is_left_out(table, taxonomies, index))
      continue;
    methods[index] = usual.suits(column) ? usual : Method();
  }
  return methods;
}

std::string interval_label(const Interval& interval) {
  const auto [low, high, kind] = interval;
  if (low && high) return fmt::format("[{}, {})", bound_text(kind, *low), bound_text(kind, *high));
  if (low) return ">=" + bound_text(kind, *low);
  return high ? '<' + bound_text(kind, *high) : kind == Kind::date ? "any date" : "any number";
}

void replace_by_intervals(Column& column, const ColumnCuts& cuts) {
  const std::span<const double> numbers = column.present_numbers();
  const auto intervals = static_cast<Code>(cuts.points.size() + 1);
  Column cut{.name = column.name, .codes = std::move(column.codes), .values = intervals};
  for (Code code = 0; code < intervals; ++code) {
    cut.texts.push_back(interval_label(cuts.interval(code)));
  }
  if (column.missing) {
    cut.missing = cut.values++;
    cut.texts.push_back("");
  }
  std::vector<Code> new_codes(column.values, intervals);
  for (Code value = 0, code = 0; value < numbers.size(); ++value) {
    while (code < cuts.points.size() && numbers[value] >= cuts.points[code]) ++code;
    new_codes[value] = code;
  }
  for (Code& code : cut.codes) code = new_codes[code];
  column = std::move(cut);
}

void announce(std::span<const ColumnCuts> all, Job& job) {
  constexpr std::size_t most_lines = 3;
  constexpr std::size_t most_named = 6;
  const auto first_of = [&](const std::vector<std::string>& texts, std::string_view joint) {
    const auto shown = std::span(texts).first(std::min(texts.size(), most_named));
    const std::size_t rest = texts.size() - shown.size();
    return fmt::format("{}{}", fmt::join(shown, joint),
                       rest == 0 ? "" : fmt::format("{}and {} more", joint, rest));
  };
  std::vector<std::string> whole;
  std::vector<std::string> cut;
  for (const ColumnCuts& cuts : all) {
    const std::string how = cuts.method == "points" ? "" : " by " + cuts.method;
    if (cuts.points.empty()) {
      whole.push_back(cuts.column);
    } else if (cuts.points.size() <= most_points_announced) {
      cut.push_back(fmt::format("{}{} at {}", cuts.column, how, cuts.points_text()));
    } else {
      cut.push_back(fmt::format("{}{} at {} points from {} to {}", cuts.column, how,
                                cuts.points.size(), bound_text(cuts.kind, cuts.points.front()),
                                bound_text(cuts.kind, cuts.points.back())));
    }
  }
  if (cut.size() > most_lines) cut = {first_of(cut, "; ")};
  for (const std::string& text : cut) job.notice("cut " + text);
  if (whole.empty()) return;
  job.notice(
      fmt::format("found no useful cut in {}, so {} values give no conditions; --cuts quantiles "
                  "would use them",
                  first_of(whole, ", "), whole.size() == 1 ? "its" : "their"));
}

}  // namespace

std::string bound_text(Kind kind, double bound) {
  return kind == Kind::date ? format_date(bound) : format_number(bound);
}

std::string ColumnCuts::points_text() const {
  std::string text;
  for (const double point : points) (text += text.empty() ? "" : ", ") += bound_text(kind, point);
  return text;
}

void CutOptions::declare(Options& options) {
  options.repeated(
      {"cuts", "[COL=]HOW",
       "How to cut numbers and dates into intervals: entropy (the default), quantiles:N, "
       "widths:N, or points such as 18,40,65"},
      cuts);
}

std::vector<ColumnCuts> cut_numbers(Table& table, const Taxonomies& taxonomies,
                                    const Target& target, const CutOptions& options, Job& job) {
  const auto methods = choose_methods(table, taxonomies, target, options);
  std::vector<ColumnCuts> all;
  for (std::size_t index = 0; index < methods.size(); ++index) {
    if (!methods[index]) continue;
    all.push_back({table.columns[index].name, methods[index]->points, index, methods[index]->name,
                   table.columns[index].kind});
  }
  if (all.empty()) return all;

  job.begin("cutting numbers into intervals");
  const EntropyCuts by_entropy(table, target);
  job.parallel_for(all.size(), [&](std::size_t task, std::size_t /*worker*/) {
    ColumnCuts& cuts = all[task];
    Column& column = table.columns[cuts.index];
    const Count intervals = methods[cuts.index]->intervals;
    if (cuts.method == "entropy") cuts.points = by_entropy.points(column, job);
    if (cuts.method == "quantiles") cuts.points = quantile_points(table, column, intervals);
    if (cuts.method == "widths") cuts.points = width_points(column, intervals);
    replace_by_intervals(column, cuts);
  });
  if (options.announce) announce(all, job);
  return all;
}

}  // namespace roughcut
