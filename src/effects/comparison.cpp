#include "roughcut/effects/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "roughcut/effects/row_matching.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

struct Moments {
  double mean = 0;
  double variance = 0;
  double count = 0;

  Moments(const Column& column, const Table& table) {
    const std::vector<Count> rows = rows_by_value(table, column);
    const auto mean_of = [&](auto term) {
      double sum = 0;
      count = 0;
      for (Code value = 0; value < column.values; ++value) {
        if (!std::isfinite(column.numbers[value])) continue;
        sum += static_cast<double>(rows[value]) * term(column.numbers[value]);
        count += static_cast<double>(rows[value]);
      }
      return count > 0 ? sum / count : 0;
    };
    mean = mean_of([](double number) { return number; });
    variance = mean_of([&](double number) { return (number - mean) * (number - mean); });
  }
};

// The step to which the column's numbers were rounded.
double rounding_step(const Column& column) {
  const auto is_multiple = [&](double step) {
    return std::ranges::none_of(column.numbers, [step](double number) {
      return std::abs(number / step - std::round(number / step)) > 1e-6;
    });
  };
  double step = column.kind == Kind::date && is_multiple(seconds_per_day) ? seconds_per_day : 1;
  while (step > 1e-9 && !is_multiple(step)) step /= 10;
  // Each mean keeps six digits, so the largest may be rounded more coarsely than the smallest
  // shows.
  constexpr double last_digit = 1e-5;
  const std::span<const double> numbers = column.present_numbers();
  if (column.kind == Kind::date || numbers.empty() || step >= 1) return step;
  const double largest = std::max(-numbers.front(), numbers.back());
  return std::isfinite(largest) ? std::max(step, std::min(last_digit * largest, 1.0)) : step;
}

Count blanks_in(const Column& column, const Table& table) {
  return column.missing ? rows_by_value(table, column)[*column.missing] : 0;
}

// A group of blank and recorded cells is released as most of them are, so cells change both ways.
double most_changes_of_blanks(const PairedColumn& column, const Pairing& pairing) {
  const Count had = blanks_in(*column.before, pairing.source.table);
  const Count has = blanks_in(*column.after, pairing.release.table);
  const Count emptied = std::min(has / 2, had);
  return static_cast<double>(std::max(std::abs(had - has), 2 * emptied + had - has));
}

bool stays_in_range(const PairedColumn& column) {
  const auto before = column.before->present_numbers();
  const auto after = column.after->present_numbers();
  const double slack = rounding_step(*column.after) / 2;
  return after.front() >= before.front() - slack && after.back() <= before.back() + slack;
}

// Means keep a column's sum, but for their rounding and for blanks that were filled in or made.
bool keeps_sum(const PairedColumn& column, const Pairing& pairing, const Moments& before,
               const Moments& after) {
  const std::vector<Count> had = rows_by_value(pairing.source.table, *column.before);
  const std::vector<Count> has = rows_by_value(pairing.release.table, *column.after);
  double moved = 0;
  for (Code label = 0; label < has.size(); ++label) {
    if (label == column.after->missing) continue;
    const Code nearest = column.meanings[label].values[0];
    const bool is_value = column.before->numbers[nearest] == column.after->numbers[label];
    moved += static_cast<double>(std::max<Count>(0, has[label] - (is_value ? had[nearest] : 0)));
  }
  // Some rounding does not show in the counts, and that part cancels as chance does.
  const double unseen = moved * moved >= after.count ? std::sqrt(after.count) : 0;
  const std::span<const double> numbers = column.before->present_numbers();
  const double farthest = std::max(before.mean - numbers.front(), numbers.back() - before.mean);
  return std::abs(after.mean - before.mean) * after.count <=
         (moved + unseen) * rounding_step(*column.after) / 2 +
             most_changes_of_blanks(column, pairing) * farthest +
             1e-9 * std::abs(before.mean) * after.count;
}

double variance_lost(const PairedColumn& column, const Pairing& pairing,
                     std::vector<std::string>& faults) {
  const Moments before(*column.before, pairing.source.table);
  const Moments after(*column.after, pairing.release.table);
  const bool spreads_more =
      !column.before->missing && !column.after->missing &&
      std::sqrt(after.variance) > std::sqrt(before.variance) + rounding_step(*column.after) / 2;
  if (spreads_more || !stays_in_range(column) || !keeps_sum(column, pairing, before, after)) {
    faults.push_back(
        fmt::format("the numbers in column {} are neither the source's nor means of them",
                    in_quotes(column.before->name)));
  }
  return before.variance > 0 ? std::clamp(1 - after.variance / before.variance, 0.0, 1.0) : 0;
}

// Secrets are released as they are, so they count neither as values nor as cells.
double spread_loss(const PairedColumn& column, const Pairing& pairing) {
  const auto is_open = [&](Code value) { return !pairing.source.is_secret(column.index, value); };
  double values = 0;
  for (Code value = 0; value < column.before->values; ++value) values += is_open(value) ? 1 : 0;
  const std::vector<Count> rows = rows_by_value(pairing.release.table, *column.after);
  double loss = 0;
  double cells = 0;
  for (Code label = 0; label < rows.size() && values > 1; ++label) {
    const LabelMeaning& meaning = column.meanings[label];
    const double under = meaning.is_any
                             ? values
                             : static_cast<double>(std::ranges::count_if(meaning.values, is_open));
    cells += under > 0 ? static_cast<double>(rows[label]) : 0;
    loss += static_cast<double>(rows[label]) * std::max(under - 1, 0.0) / (values - 1);
  }
  return cells > 0 ? loss / cells : 0;
}

void note_foreign_label(const PairedColumn& column, std::vector<std::string>& faults) {
  const auto foreign = std::ranges::find_if(column.meanings, [](const LabelMeaning& meaning) {
    return !meaning.is_any && meaning.values.empty();
  });
  if (foreign == column.meanings.end()) return;
  faults.push_back(fmt::format(
      "{} in column {} stands for no value of the source{}",
      in_quotes(column.after->label(static_cast<Code>(foreign - column.meanings.begin()))),
      in_quotes(column.before->name),
      column.taxonomy != nullptr ? "; if it is a label, give its --taxonomy" : ""));
}

// Means of groups with blanks may all be values of the source, and no more frequent than there, so
// that only the rows show them to be means. Whether that explains the unmatched rows; if so, those
// columns are marked in `result`.
bool explained_by_means(Pairing pairing, Count unmatched, SourceComparison& result, Job& job) {
  std::vector<std::string> faults;
  auto columns = result.columns;
  double most_unmatched = 0;
  for (PairedColumn& column : pairing.known) {
    const Column& before = *column.before;
    if (column.holds_means || !before.missing || before.present_numbers().empty() ||
        column.after->kind != before.kind)
      continue;
    const Count blanks = blanks_in(*column.after, pairing.release.table);
    if (blanks > 2 * blanks_in(before, pairing.source.table)) continue;
    column.holds_means = rows_by_value(pairing.source.table, before) !=
                         rows_by_value(pairing.release.table, *column.after);
    most_unmatched += column.holds_means ? static_cast<double>(unmatched)
                                         : most_changes_of_blanks(column, pairing);
    for (auto& own : columns) {
      if (own.name == before.name && !column.after->present_numbers().empty())
        own = {before.name, variance_lost(column, pairing, faults), true};
    }
    for (LabelMeaning& meaning : column.meanings) meaning.values.push_back(*before.missing);
    if (column.after->missing) column.meanings[*column.after->missing] = {.is_any = true};
  }
  if (!faults.empty() || static_cast<double>(unmatched) > most_unmatched ||
      rows_accounted_for(pairing, job) < pairing.source.table.total_weight)
    return false;
  result.columns = std::move(columns);
  return true;
}

}  // namespace

SourceComparison compare_with_source(const Pairing& pairing, Job& job) {
  SourceComparison result{.source = pairing.source.source()};
  const Count rows = pairing.source.table.total_weight;
  if (const Count released = pairing.release.table.total_weight; released != rows) {
    result.faults.push_back(fmt::format("it has {} rows, and the source has {}",
                                        with_commas(released), with_commas(rows)));
  }
  for (const PairedColumn& column : pairing.as_is) note_foreign_label(column, result.faults);
  for (const PairedColumn& column : pairing.known) {
    note_foreign_label(column, result.faults);
    if (column.before->values < 2) continue;
    result.columns.push_back({column.before->name,
                              column.holds_means ? variance_lost(column, pairing, result.faults)
                                                 : spread_loss(column, pairing),
                              column.holds_means});
  }
  const Count unmatched = result.faults.empty() ? rows - rows_accounted_for(pairing, job) : 0;
  if (unmatched > 0 && !explained_by_means(pairing, unmatched, result, job)) {
    result.faults.push_back(
        fmt::format("however its rows are paired with the source's, at least {} of them {} a cell "
                    "that is not true",
                    with_commas(unmatched), unmatched == 1 ? "has" : "have"));
  }
  for (const auto& column : result.columns)
    result.loss += column.loss / static_cast<double>(result.columns.size());
  result.truthful = result.faults.empty();
  return result;
}

}  // namespace roughcut
