#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/table/column.hpp"

namespace roughcut {

/// A target that is a range or a prefix: `>=20000`, `<1`, `290..319`, `B20*`. A range has both its
/// ends, and all that lies under the last: 319.9 among codes, and the whole day or year among
/// dates.
struct ValuePattern {
  /// How values are compared. With the text, it is all that a plan must keep.
  enum class Scale {
    number,
    date,
    code,       ///< By `key_of`.
    diagnosis,  ///< The same, but `42` is 042 and `4280` is 428.0.
  };
  /// In the order of the enumerators.
  static const std::vector<std::string>& scale_names();

  /// Nothing if the text is no range or prefix on that scale.
  static std::optional<ValuePattern> parse(std::string_view text, Scale scale);
  /// On the scale that suits the column. Throws InputError for a pattern that cannot be meant for
  /// it, or that could be meant in two ways.
  static std::optional<ValuePattern> parse(std::string_view text, const Column& column);

  /// Takes a value as Column::label gives it. A label that stands for many values, such as `29*`,
  /// `[60-70)` or `2024-Q1`, matches only if they all do.
  [[nodiscard]] bool matches(std::string_view label) const;
  /// Also reads a cell among words in the column's own notation. A missing cell never matches.
  [[nodiscard]] bool matches(const Column& column, Code code) const;
  /// The value has digits, as `25000 copies` does, but cannot be placed inside or outside a range.
  [[nodiscard]] bool cannot_read(const Column& column, Code code) const;

  /// A code in lower case and without spaces. A diagnosis, and any code that starts with a letter,
  /// also loses its dot, and a diagnosis gets three digits before it.
  [[nodiscard]] std::string key_of(std::string_view code) const;

  std::string text;
  Scale scale = Scale::number;
  /// Numbers, and dates in seconds, match if `from <= x < below`.
  double from = -std::numeric_limits<double>::infinity();
  double below = std::numeric_limits<double>::infinity();
  /// A code matches if its key is not before `first` and, cut to the length of `last`, not after
  /// it.
  std::string first;
  std::string last;
};

/// Throws InputError for a typed bound such as `3.500`, if the column has a decimal comma.
void refuse_doubtful_bounds(std::string_view text, const Column& column);

}  // namespace roughcut
