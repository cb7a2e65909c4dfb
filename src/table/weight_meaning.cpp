#include "roughcut/table/weight_meaning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

// A table of counts that is this long has some small ones. A survey's rounded weights have none.
constexpr std::size_t lines_that_show_small_counts = 200;
constexpr double large_count = 50;

bool are_sampling_weights(const Column& column, const Sheet& sheet, WeightMeaning stated) {
  if (stated != WeightMeaning::automatic) return stated == WeightMeaning::sampling;
  if (std::ranges::any_of(column.numbers, is_fraction)) return true;
  const auto small = [](double weight) { return weight > 0 && weight < large_count; };
  if (sheet.rows() < lines_that_show_small_counts || std::ranges::any_of(column.numbers, small)) {
    return false;
  }
  throw InputError(fmt::format(
      "{}: column {} could count rows or be a survey's weights, which would make chance patterns "
      "look certain; pass --weight-is count or --weight-is sampling",
      sheet.source, in_quotes(column.name)));
}

}  // namespace

std::vector<double> sampling_weights(const Sheet& sheet, const TableOptions& options,
                                     WeightMeaning stated) {
  if (options.weight.empty()) return {};
  const Column column = read_column(sheet, sheet.column_index(options.weight, "--weight"),
                                    options.cells, Kind::number);
  if (!are_sampling_weights(column, sheet, stated)) return {};
  std::vector<double> weights(sheet.rows());
  for (Row row = 0; row < weights.size(); ++row) {
    weights[row] = column.numbers[column.codes[row]];
    if (weights[row] >= 0 && std::isfinite(weights[row])) continue;
    throw InputError(fmt::format("{}: the weight in column {} must be a number from 0 up",
                                 sheet.place(row), in_quotes(column.name)));
  }
  if (std::ranges::count(weights, 0) == std::ssize(weights))
    throw InputError(fmt::format("{} is empty: every row has weight 0", sheet.source));
  return weights;
}

}  // namespace roughcut
