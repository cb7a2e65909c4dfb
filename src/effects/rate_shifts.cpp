#include "roughcut/effects/rate_shifts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "roughcut/privacy/withholding.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/filling.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_values_of_a_column = 4;
constexpr std::size_t most_outcomes = 64;
// A rate among fewer rows than these shifts by chance.
constexpr Count fewest_rows = 20;
constexpr Count bins_of_the_table = 100;
constexpr double left_out = std::numeric_limits<double>::quiet_NaN();

/// A number for each row of the source and of the release: 1 or 0 for a rate.
struct Outcome {
  std::string name;
  bool is_mean = false;
  std::function<double(Row)> before;
  std::function<double(Row)> after;
  bool is_secret = false;
};

// Of two values, the rarer says all.
std::vector<Code> values_of_note(std::vector<Count> rows) {
  std::vector<Code> values(rows.size());
  std::iota(values.begin(), values.end(), 0);
  std::erase_if(values, [&](Code value) { return rows[value] < fewest_rows; });
  std::ranges::stable_sort(values, std::greater{}, [&](Code value) { return rows[value]; });
  if (values.size() == 2) values.erase(values.begin());
  values.resize(std::min(values.size(), most_values_of_a_column));
  return values;
}

std::function<double(Row)> has_conclusion(const Subject& subject, std::size_t secret,
                                          Code conclusion) {
  return [&decisions = subject.secrets[secret].target.decisions, conclusion,
          recorded = Recorded(subject, secret)](Row row) {
    return !recorded(row) ? left_out : decisions[row] == conclusion ? 1.0 : 0.0;
  };
}

void add_secret(const Pairing& pairing, std::size_t secret, std::vector<Outcome>& outcomes) {
  const SecretTarget& before = pairing.source.secrets[secret];
  const std::vector<Target::Conclusion>& ours = before.target.conclusions;
  const std::vector<Target::Conclusion>& theirs =
      pairing.release.secrets[secret].target.conclusions;
  if (!before.target.whole_column) {
    return outcomes.push_back({before.text(), false, has_conclusion(pairing.source, secret, 0),
                               has_conclusion(pairing.release, secret, 0)});
  }
  for (const Code value : values_of_note(recorded_rows_by_conclusion(pairing.source, secret))) {
    const auto twin = std::ranges::find(theirs, folded(ours[value].parts[0].value),
                                        [](const auto& one) { return folded(one.parts[0].value); });
    if (twin == theirs.end()) continue;
    outcomes.push_back(
        {spoken(ours[value]), false, has_conclusion(pairing.source, secret, value),
         has_conclusion(pairing.release, secret, static_cast<Code>(twin - theirs.begin()))});
  }
}

void add_kept(const PairedColumn& column, const Pairing& pairing, std::vector<Outcome>& outcomes) {
  const Column& before = *column.before;
  const auto add = [&](std::string name, bool is_mean,
                       const std::function<double(Code)>& of_value) {
    outcomes.push_back(
        {std::move(name), is_mean, [=, &before](Row row) { return of_value(before.codes[row]); },
         [=, &column](Row row) {
           const std::vector<Code>& values = column.meanings[column.after->codes[row]].values;
           return values.size() == 1 ? of_value(values[0]) : left_out;
         }});
  };
  if (before.kind == Kind::date || could_name_someone(before)) return;
  if (before.kind == Kind::number && before.role == ColumnRole::measure)
    return add(before.name, true, [&before](Code value) { return before.numbers[value]; });
  std::vector<Count> rows = rows_by_value(pairing.source.table, before);
  if (before.missing) rows[*before.missing] = 0;
  for (const Code wanted : values_of_note(rows)) {
    add(before.name + " = " + before.label(wanted), false, [&before, wanted](Code value) {
      return value == before.missing ? left_out : value == wanted ? 1.0 : 0.0;
    });
  }
}

struct Mean {
  Count rows = 0;
  double weight = 0;
  double sum = 0;

  [[nodiscard]] double value() const { return weight > 0 ? sum / weight : 0; }
};

/// An outcome in one table, ready to be added up many times.
class OutcomeRows {
 public:
  OutcomeRows(const Subject& subject, const std::function<double(Row)>& outcome)
      : subject_(subject) {
    reserve_to_fill(numbers_, subject.table.rows);
    append_each(numbers_, subject.table.rows, std::cref(outcome));
  }

  [[nodiscard]] double deviation() const {
    Mean all;
    for (Row row = 0; row < numbers_.size(); ++row) add(all, row, numbers_[row]);
    const double mean = all.value();
    Mean squares;
    for (Row row = 0; row < numbers_.size(); ++row)
      add(squares, row, std::pow(numbers_[row] - mean, 2));
    return std::sqrt(squares.value());
  }

  [[nodiscard]] std::vector<Mean> by_bin(const Column& column, const std::vector<Code>& bin_of,
                                         std::size_t bins) const {
    std::vector<Mean> means(bins + 1);
    for (Row row = 0; row < numbers_.size(); ++row)
      add(means[std::min<std::size_t>(bin_of[column.codes[row]], bins)], row, numbers_[row]);
    return means;
  }

 private:
  void add(Mean& mean, Row row, double number) const {
    if (!std::isfinite(numbers_[row])) return;
    const double weight = population_weight(subject_, row);
    mean.rows += subject_.table.weight(row);
    mean.weight += weight;
    mean.sum += weight * number;
  }

  const Subject& subject_;
  std::vector<double> numbers_;
};

void add_shifts(const Outcome& outcome, const Pairing& pairing, std::span<const BinnedColumn> bins,
                std::vector<RateShift>& shifts, Job& job) {
  const OutcomeRows source(pairing.source, outcome.before);
  const OutcomeRows release(pairing.release, outcome.after);
  const double deviation = source.deviation();
  if (!(deviation > 0) || !std::isfinite(deviation)) return;
  const Count enough = std::max(fewest_rows, pairing.source.table.total_weight / bins_of_the_table);
  const std::size_t first = shifts.size();
  shifts.resize(first + bins.size());
  for_each_column(bins.size(), pairing.source.table.rows, job, [&](std::size_t place) {
    const PairedColumn& column = pairing.known[place];
    const std::vector<ColumnDistribution::Bin>& labels = bins[place].distribution.bins;
    const std::vector<Mean> before =
        source.by_bin(*column.before, bins[place].of_value, labels.size());
    const std::vector<Mean> after =
        release.by_bin(*column.after, bins[place].of_label, labels.size());
    RateShift& shift = shifts[first + place] = {outcome.name, outcome.is_mean, outcome.is_secret,
                                                column.before->name};
    for (std::size_t bin = 0; bin < labels.size(); ++bin) {
      if (before[bin].rows == 0) continue;
      shift.bins.push_back({labels[bin].label, before[bin].rows, before[bin].value()});
      if (after[bin].rows == 0) continue;
      shift.bins.back().rows_after = after[bin].rows;
      shift.bins.back().after = after[bin].value();
      const double size = std::abs(after[bin].value() - before[bin].value()) / deviation;
      if (before[bin].rows < enough || after[bin].rows < std::max(fewest_rows, enough / 2) ||
          size <= shift.size)
        continue;
      shift.size = size;
      shift.worst = shift.bins.size() - 1;
    }
  });
}

}  // namespace

std::vector<RateShift> rate_shifts(const Pairing& pairing, std::span<const BinnedColumn> bins,
                                   Job& job) {
  std::vector<Outcome> outcomes;
  for (std::size_t secret = 0; secret < pairing.source.secrets.size(); ++secret)
    add_secret(pairing, secret, outcomes);
  for (Outcome& outcome : outcomes) outcome.is_secret = true;
  for (const PairedColumn& column : pairing.as_is) {
    if (std::ranges::count(pairing.source.kept, column.index) > 0)
      add_kept(column, pairing, outcomes);
  }
  outcomes.resize(std::min(outcomes.size(), most_outcomes));
  std::vector<RateShift> shifts;
  for (const Outcome& outcome : outcomes) add_shifts(outcome, pairing, bins, shifts, job);
  std::erase_if(shifts, [](const RateShift& shift) { return shift.bins.size() < 2; });
  std::ranges::stable_sort(shifts, std::greater{}, &RateShift::size);
  return shifts;
}

}  // namespace roughcut
