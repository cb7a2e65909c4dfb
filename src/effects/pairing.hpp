#pragma once

#include <vector>

#include "roughcut/privacy/subject.hpp"

namespace roughcut {

/// What one of a released column's labels stands for.
struct LabelMeaning {
  bool is_any = false;       ///< `*`, whose values are not listed.
  std::vector<Code> values;  ///< Of the source's column, in order. For a mean, the nearest one.
};

/// A column of the source, and of the release.
struct PairedColumn {
  std::size_t index = 0;  ///< In the source's subject.
  const Column* before = nullptr;
  const Column* after = nullptr;
  const Taxonomy* taxonomy = nullptr;  ///< Of a known column.
  std::vector<LabelMeaning> meanings;  ///< For each of the released column's values.
  bool holds_means = false;
};

/// A source and its release, read under one policy. Nothing says which row became which.
struct Pairing {
  const Subject& source;  ///< Each of its known columns has a taxonomy.
  const Subject& release;
  std::vector<PairedColumn> known;
  std::vector<PairedColumn> as_is;  ///< The kept columns, and the secrets' own.
};

/// Labels are read by the taxonomy, or else as other tools write them: `[20, 30[`, `20-29`, `>=80`,
/// `021**`, `{a, b}`, and a blank where the source has fewer.
Pairing pair_columns(const Subject& source, const Subject& release, Job& job);

/// A row's sampling weight, or else the number of rows that it stands for.
inline double population_weight(const Subject& subject, Row row) {
  if (!subject.sampling_weight) return static_cast<double>(subject.table.weight(row));
  const Column& weights = subject.column(*subject.sampling_weight);
  return weights.numbers[weights.codes[row]];
}

/// Whether the bound of that secret counts the row, which it may not if the row's target is blank.
class Recorded {
 public:
  Recorded(const Subject& subject, std::size_t secret);
  [[nodiscard]] bool operator()(Row row) const;

 private:
  MarkedRows rows_;
  Mark among_ = everyone;
};

/// For each of the secret's conclusions, the rows that have it and that its bound counts.
std::vector<Count> recorded_rows_by_conclusion(const Subject& subject, std::size_t secret);

}  // namespace roughcut
