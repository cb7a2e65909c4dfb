#pragma once

#include <algorithm>
#include <functional>

#include "roughcut/distributed/census.hpp"

/// A cluster in one process.
namespace roughcut::distributed {

using Parts = std::vector<Rows>;

inline Parts parts_of(const Sheet& sheet, std::size_t count, const TableOptions& options = {},
                      const std::string& person = {}) {
  Parts parts;
  for (std::size_t part = 0; part < count; ++part) {
    std::vector<Row> rows;
    for (Row row = 0; row < sheet.rows(); ++row) {
      if (row * count / sheet.rows() == part) rows.push_back(row);
    }
    Rows read = read_part(take_rows(sheet, rows), options, person);
    if (read.size() > 0) parts.push_back(std::move(read));
  }
  return parts;
}

inline Rows merged_census(const Parts& parts, const CensusForm& form) {
  Parts each;
  for (const Rows& part : parts) each.push_back(census_of(part, form));
  return census_of(joined(each), form);
}

inline std::vector<Count> summed(const Parts& parts,
                                 const std::function<std::vector<Count>(const Rows&)>& count) {
  std::vector<Count> sum;
  for (const Rows& part : parts) {
    const std::vector<Count> counts = count(part);
    sum.resize(counts.size());
    std::ranges::transform(sum, counts, sum.begin(), std::plus());
  }
  return sum;
}

inline std::map<std::uint32_t, Rows> regrouped(const Parts& parts,
                                               const std::function<Dealt(const Rows&)>& deal) {
  std::map<std::uint32_t, Parts> hands;
  for (const Rows& part : parts) {
    for (auto& [key, rows] : deal(part)) hands[key].push_back(std::move(rows));
  }
  std::map<std::uint32_t, Rows> result;
  for (const auto& [key, hand] : hands) result[key] = joined(hand);
  return result;
}

}  // namespace roughcut::distributed
