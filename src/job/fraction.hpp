#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace roughcut {

/// A number of rows, with weights added up.
using Count = std::int64_t;

/// An exact share. Thresholds never pass through floating point: 0.28 of 25 rows is 7 rows.
struct Fraction {
  Count numerator = 0;
  Count denominator = 1;

  /// Reads `0.8`, `80%`, `8e-1` or `4/5`. Nothing if the text is not such a share, from 0 to 1.
  static std::optional<Fraction> parse(std::string_view text);

  /// The fewest rows that make up at least this share of `rows`.
  [[nodiscard]] Count at_least_of(Count rows) const {
    return static_cast<Count>((Wide{numerator} * rows + denominator - 1) / denominator);
  }
  /// The most rows that make up at most this share of `rows`.
  [[nodiscard]] Count at_most_of(Count rows) const {
    return static_cast<Count>(Wide{numerator} * rows / denominator);
  }
  [[nodiscard]] double value() const {
    return static_cast<double>(numerator) / static_cast<double>(denominator);
  }
  /// Text that `parse` reads back exactly: a decimal if there is one, otherwise `1/3`.
  [[nodiscard]] std::string text() const;

  friend std::strong_ordering operator<=>(Fraction a, Fraction b) {
    return Wide{a.numerator} * b.denominator <=> Wide{b.numerator} * a.denominator;
  }
  friend bool operator==(Fraction a, Fraction b) { return std::is_eq(a <=> b); }

 private:
  using Wide = __int128_t;
};

/// A support threshold: a number of rows (`20`) or a share of them (`0.5%`, `0.005`).
struct Support {
  Count rows = 1;
  std::optional<Fraction> share;

  static std::optional<Support> parse(std::string_view text);

  /// The threshold for a table of `total` rows; never below one row.
  [[nodiscard]] Count rows_of(Count total) const;
  [[nodiscard]] std::string text() const;
};

}  // namespace roughcut
