#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "roughcut/taxonomy/dataset.hpp"

namespace roughcut {

/// What rules conclude: `--target`, resolved against the data.
struct Target {
  /// One thing that a rule can conclude.
  struct Conclusion {
    /// Any of these; a single one unless --target was repeated.
    struct Part {
      std::string column;  ///< Empty for a basket item.
      std::string value;   ///< A value's or a node's label, or a ValuePattern's text.

      friend bool operator==(const Part&, const Part&) = default;
    };
    std::vector<Part> parts;
    /// Those of the parts that are ranges or prefixes: `>=20000`, `290..319`, `B20*`.
    std::vector<Part> patterns;

    [[nodiscard]] bool is_pattern(const Part& part) const;
    /// What stands between the part's column and its value: `=`, or nothing before `>=20000`.
    [[nodiscard]] std::string_view sign(const Part& part) const;
  };

  /// For `--target COL`, the column's values in the order of their codes. Otherwise just one.
  std::vector<Conclusion> conclusions;
  /// For each row or basket, its conclusion, or `conclusions.size()` if it has none.
  std::vector<Code> decisions;
  bool whole_column = false;
  /// The table's columns that hold the target, and so give no conditions.
  std::vector<std::size_t> columns;
  /// For each of those columns, or for the basket items: is this code part of the target?
  std::vector<std::vector<bool>> codes;
  /// The parts whose value occurs in none of its columns, under `Absent::allowed`.
  std::vector<Conclusion::Part> absent;
};

/// The start of `COL`, `COL=VALUE` or `COL>=VALUE` that names the column. Names and values may both
/// hold a sign, so the longest of `names` wins, and an exact one first.
std::string target_column_name(const std::string& target, const Strings& names);

/// What becomes of a target value that occurs nowhere.
enum class Absent { refused, allowed };

/// Resolves `COL`, or one or more `COL=VALUE`. A named value also takes in those that differ from
/// it only in case or spaces. What is no value or node may be a range or a prefix, as in
/// value_pattern.hpp. Throws InputError if there is no target.
Target find_target(const std::vector<std::string>& wanted, const Table& table,
                   const Taxonomies& taxonomies, Absent absent = Absent::refused);

/// Resolves one or more items, or nodes of their taxonomy.
Target find_target(const std::vector<std::string>& wanted, const Baskets& baskets,
                   const std::optional<Taxonomy>& taxonomy, Absent absent = Absent::refused);

}  // namespace roughcut
