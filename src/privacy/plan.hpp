#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/privacy/policy.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// What becomes of one column, or of the items of baskets. Values are in the form of Column::label.
struct ColumnPlan {
  enum class Role {
    known,   ///< Generalized by the rules below.
    target,  ///< Released as it is.
    kept,    ///< Released as it is, and no part of any group.
  };
  struct Value {
    std::string value;
    std::string label;  ///< The same as `value` if that is released as it is.
  };
  /// Numbers, or dates as seconds since 1970, with `from` <= value < `below`.
  struct Range {
    double from = 0;
    double below = 0;
    std::string label;
  };
  struct Prefix {
    std::string prefix;
    std::string label;
  };

  std::string name;
  Kind kind = Kind::text;
  Role role = Role::known;
  /// No value repeated in the source, and no taxonomy was given: it may be a person's identifier.
  bool unique = false;

  /// A cell gets the label of the first of these that has it: `values`, `ranges`, `prefixes`. No
  /// two entries of one list overlap. Any other value becomes `*`, or is dropped from its basket.
  std::vector<Value> values;
  std::vector<Range> ranges;
  std::vector<Prefix> prefixes;
  /// What a missing cell becomes; nothing if it stays missing.
  std::optional<std::string> missing;

  /// For a target column or for baskets: the values that are the target, with a named node spelled
  /// out. Case and spaces do not count. Empty if each value of the column is a target of its own.
  std::vector<std::string> target_values;
  /// The taxonomy above the released labels, which the audit needs under --min-support or
  /// --max-length. A line is a label, its parent, and so on, without the root.
  std::vector<std::vector<std::string>> taxonomy;

  [[nodiscard]] bool has_rules() const {
    return !values.empty() || !ranges.empty() || !prefixes.empty();
  }
};

/// A global generalization rule set and the policy that it was made for. It holds no counts.
struct Plan {
  Policy policy;  ///< Its `person` and `keep` are spelled as the columns are.
  /// The columns that are released, in order. Baskets have one, for the items.
  std::vector<ColumnPlan> columns;
  std::vector<std::string> ignored;  ///< Columns that --ignore left out.
  std::string weight;                ///< Empty if rows have no weight.
  std::vector<std::string> missing;  ///< Further spellings of a missing cell.
  bool baskets = false;
  std::vector<std::string> baskets_by;  ///< Empty if baskets came one to a line.
};

}  // namespace roughcut
