#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "roughcut/taxonomy/dataset.hpp"

/// Jobs on a table that is held in parts, by processes that share no memory.
///
/// Nothing here moves data. Each step is a pure function of one part, or merges the results of
/// such steps, so whoever distributes them may repeat any step and merge in any order.
namespace roughcut::distributed {

/// Cells that have not been read as values yet. Each entry of a column's dictionary is used by some
/// row, and none repeats.
struct Rows {
  Sheet sheet;
  std::vector<Count> weights;  ///< Each is 1 or more. Empty if all are 1.

  [[nodiscard]] std::size_t size() const { return sheet.rows(); }
  [[nodiscard]] Count weight(Row row) const { return weights.empty() ? 1 : weights[row]; }
  [[nodiscard]] Count total_weight() const;
};

/// A part from its source's cells. The weight column becomes the weights, and the spellings of each
/// person become one. Throws InputError for a bad weight, or a row without a person.
Rows read_part(Sheet sheet, const TableOptions& options, const std::string& person);

/// One after another. They have the same columns, and there is at least one.
Rows joined(std::span<const Rows> parts);

Rows taken(const Rows& from, std::span<const Row> rows);

/// With equal rows merged.
Rows distinct(const Rows& rows);

/// Rows by the key of each, in the order of the keys.
using Dealt = std::vector<std::pair<std::uint32_t, Rows>>;
Dealt dealt(const Rows& rows, std::span<const std::uint32_t> keys);

/// It is the same on every machine.
std::uint64_t hash_of_text(std::string_view text);
/// For each row, a hash of its cells in those columns, which is the same in every part.
std::vector<std::uint64_t> hashes_of(const Rows& rows, std::span<const std::size_t> columns);
/// A hash of all the cells, to seed choices that a repeated step must make again.
std::uint64_t seed_of(const Rows& rows);

/// Deals rows to that many buckets by their first `columns` columns, or by the one that is named.
Dealt dealt_by_first(const Rows& rows, std::size_t columns, std::uint32_t buckets);
Dealt dealt_by(const Rows& rows, const std::string& column, std::uint32_t buckets);

/// Distinct rows whose cells are codes, so that they can be joined and merged like any others.
Rows coded_rows(std::vector<std::vector<Code>> columns, std::vector<Count> weights);
std::vector<Code> codes_in(const Rows& coded, std::size_t column);

/// The rows as a job on one machine takes them. The weights become a column, which `options` then
/// names, and the ignored columns, which parts do not have, are there but empty.
Dataset as_dataset(Rows rows, Hierarchies hierarchies, TableOptions& options);

}  // namespace roughcut::distributed
