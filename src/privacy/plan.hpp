#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "roughcut/privacy/policy.hpp"
#include "roughcut/taxonomy/target.hpp"
#include "roughcut/taxonomy/value_pattern.hpp"

namespace roughcut {

/// What becomes of one column, or of the items of baskets. Values are in the form of Column::label.
struct ColumnPlan {
  enum class Role {
    known,            ///< Generalized by the rules below.
    target,           ///< Released as it is.
    kept,             ///< Released as it is, and no part of any group.
    sampling_weight,  ///< Released as its group's mean.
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

  enum class Scale { plain, percent, shares };

  std::string name;
  Kind kind = Kind::text;
  Role role = Role::known;
  /// No value repeated in the source, and no taxonomy was given: it may be a person's identifier.
  bool unique = false;
  Conventions conventions;  ///< How the source wrote it, for new cells that leave that open.
  Scale scale = Scale::plain;
  std::size_t digits = 0;  ///< If the source's codes were numerals of one length.

  /// A cell gets the label of the first of these that has it: `values`, `ranges`, `prefixes`. No
  /// two entries of one list overlap. Any other value becomes `*`, or is dropped from its basket.
  std::vector<Value> values;
  std::vector<Range> ranges;
  std::vector<Prefix> prefixes;
  /// What a missing cell becomes; nothing if it stays missing.
  std::optional<std::string> missing;

  /// The values that any secret names in it; see Plan::gather_target_values. In a known column, or
  /// among items, they are released as they are.
  std::vector<std::string> target_values;
  /// The taxonomy above the released labels, which the audit needs under --min-support or
  /// --max-length. A line is a label, its parent, and so on, without the root.
  std::vector<std::vector<std::string>> taxonomy;

  [[nodiscard]] bool has_rules() const {
    return !values.empty() || !ranges.empty() || !prefixes.empty();
  }
  /// Its source had percentages or shares, and a rule or a secret names some of them.
  [[nodiscard]] bool minds_scale() const {
    return scale != Scale::plain && (has_rules() || !target_values.empty() || role == Role::target);
  }
  /// All that a known cell can be released as, or count as: `*` too, and "" if it may be missing.
  [[nodiscard]] std::set<std::string> labels() const;
  /// Every cell of a known column, unless it holds a secret, becomes `*`.
  [[nodiscard]] bool hides_all() const { return !has_rules() && missing == root_label; }
};

/// A secret, spelled out so that it needs no taxonomy. Values are in the form of Column::label.
struct SecretPlan {
  /// Where it is sought: a column's values, with a named node spelled out. Case and spaces do not
  /// count.
  struct Part {
    std::string column;                  ///< Empty for basket items.
    std::vector<std::string> named;      ///< As the user named them.
    std::vector<ValuePattern> patterns;  ///< Those of them that are ranges or prefixes.
    std::vector<std::string> values;
    /// All the source's other values, if it had only a few.
    std::optional<std::vector<std::string>> other_values;
  };
  /// A node of the column's taxonomy: the values that it lists, or has in its range.
  struct Similar {
    std::string label;
    std::vector<std::string> values;
    std::optional<std::pair<double, double>> range;  ///< As in ColumnPlan::Range.
  };

  Fraction max_confidence{1, 1};
  std::vector<Part> parts;
  bool each_value = false;       ///< Of its one column, whose part is then empty.
  std::vector<Similar> similar;  ///< For `each_value`; each comes before those under it.
  /// The taxonomy of `each_value` was built, so new rows get one of their own; true if from codes.
  /// Then `similar`, which SQL needs, has each of the source's values in some node, unless it is
  /// empty.
  std::optional<bool> built_from_codes;
  /// Rows that lack it are refused, since the plan, being of version 1, knows no other values.
  bool must_occur = false;

  [[nodiscard]] Target::Conclusion wording() const;
};

/// Rows that do not fit the rules are released with every known cell `*`.
struct Suppression {
  Fraction budget;         ///< The greatest share of rows for which that may be done.
  std::uint64_t salt = 0;  ///< As in suppression/suppressed_groups.hpp.
};

/// A global generalization rule set and the policy that it was made for. It holds no counts.
struct Plan {
  Policy policy;  ///< Its `person` and `keep` are spelled as the columns are.
  /// The columns that are released, in order. Baskets have one, for the items.
  std::vector<ColumnPlan> columns;
  std::vector<SecretPlan> secrets;      ///< In the order of Policy::all_secrets.
  std::vector<std::string> ignored;     ///< Columns that --ignore left out.
  std::vector<std::string> describing;  ///< Columns to which --role gave a role that names nobody.
  std::string weight;                   ///< The column that counts rows, if any.
  std::vector<std::string> missing;     ///< Further spellings of a missing cell.
  bool baskets = false;
  std::vector<std::string> baskets_by;  ///< Empty if baskets came one to a line.
  std::optional<Suppression> suppression;

  /// The place of the part's column in `columns`.
  [[nodiscard]] std::size_t place_of(const SecretPlan::Part& part) const;
  /// For each column, the ranges and prefixes that any secret names in it.
  [[nodiscard]] std::vector<std::vector<ValuePattern>> patterns_by_column() const;
  /// Sets each column's `target_values` from the secrets.
  void gather_target_values();
};

}  // namespace roughcut
