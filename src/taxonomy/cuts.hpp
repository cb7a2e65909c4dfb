#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/taxonomy/target.hpp"

namespace roughcut {

struct CutOptions {
  /// Each is `METHOD` or `COL=METHOD`, where a method is `entropy`, `quantiles[:N]`, `widths[:N]`,
  /// or the points themselves: `18,40,65` or `2024-01-01,2024-07-01`.
  std::vector<std::string> cuts;
  bool announce = true;  ///< Say in notices which cuts were used. Not an option of any command.

  void declare(Options& options);
};

/// A number, or an ISO 8601 date.
std::string bound_text(Kind kind, double bound);

/// The numbers or dates from `low`, included, up to `high`, excluded. An absent bound is no bound.
struct Interval {
  std::optional<double> low;
  std::optional<double> high;
  Kind kind = Kind::number;
};

/// The points at which one column of numbers or dates was cut.
///
/// In the cut column, code `i` means `points[i - 1] <= x < points[i]`: code 0 has no lower bound
/// and code `points.size()` no upper one. The missing value, if there is one, is the code after
/// that. With no points, code 0 is any number. Given points and equal widths can leave an interval
/// that no row has. The column's kind is text, and its labels are `<30`, `[30, 45)` and `>=45`.
struct ColumnCuts {
  std::string column;
  std::vector<double> points;  ///< Increasing.
  std::size_t index = 0;       ///< The column's place in the table.
  std::string method;          ///< `entropy`, `quantiles`, `widths` or `points`.
  Kind kind = Kind::number;    ///< Before it was cut. Dates are seconds since 1970.

  /// For any code but the missing one.
  [[nodiscard]] Interval interval(Code code) const {
    return {code > 0 ? std::optional(points[code - 1]) : std::nullopt,
            code < points.size() ? std::optional(points[code]) : std::nullopt, kind};
  }
  /// `18, 40, 65`
  [[nodiscard]] std::string points_text() const;
};

/// Replaces each condition column of more than 12 distinct numbers or dates, with no taxonomy and
/// not --nominal, by a column of intervals. A column that --cuts names is cut however few its
/// numbers. The result is in column order.
std::vector<ColumnCuts> cut_numbers(Table& table, const Taxonomies& taxonomies,
                                    const Target& target, const CutOptions& options, Job& job);

}  // namespace roughcut
