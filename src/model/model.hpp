#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "roughcut/job/fraction.hpp"
#include "roughcut/table/table.hpp"

namespace roughcut {

enum class Style {
  compact,   ///< The first rule that matches and is not blocked decides.
  vote,      ///< The weights of all such rules add up, and softmax turns them into probabilities.
  validity,  ///< As compact, with mined default rules in order of confidence.
  points,    ///< A vote of two labels, whose weights are small whole multiples of one step.
};

/// Whether all the rules that match have a say, and not just the first.
bool adds_weights(Style style);

/// In the order of the enumerators.
const std::vector<std::string>& style_names();

/// A target with more values than this is a quantity or an identifier, not a set of labels.
inline constexpr Code max_labels = 1000;

/// A vote's weights count in whole millionths, so that their sums are exact in any order and in any
/// engine that a model is exported to.
inline constexpr double weight_scale = 1e6;
/// Far above any learned weight, and low enough that no sum of them overflows.
inline constexpr double largest_weight = 1e5;
inline Count whole_weight(double weight) {
  return std::llround(weight * weight_scale);
}

/// How `--target COL=VALUE` turns a column's values into the two labels VALUE and `not VALUE`.
struct Split {
  Kind kind = Kind::text;           ///< The column's own; the labels are text.
  std::vector<std::string> values;  ///< Those that count as VALUE: several for a taxonomy node.
  Code label = 0;                   ///< Which of the two labels VALUE is.
  /// In place of the values, a range or a prefix, and its place in ValuePattern::scale_names.
  std::string pattern;
  std::size_t scale = 0;

  friend bool operator==(const Split&, const Split&) = default;
};

/// How a feature's training cells were written, so that new ones are read in the same way.
struct Writing {
  /// What a cell such as `90%` is worth.
  enum class Percent {
    points,          ///< 90.
    share,           ///< 0.9, since the training cells were plain numbers from -1 to 1.
    share_if_typed,  ///< 0.9 in a workbook and 90 in text, as version 1 of the model file had it.
  };

  Conventions conventions;
  Percent percent = Percent::points;
  /// The characters that its numbers had besides those of `-1.5e3` and the decimal mark: `$`, `,`.
  std::vector<std::string> signs;
  /// They were durations, or dates in a form that an exported model cannot read as text.
  bool needs_type = false;

  friend bool operator==(const Writing&, const Writing&) = default;
};

/// A column of the training data.
struct Feature {
  std::string name;
  Kind kind = Kind::text;
  /// The values seen in training, as Column::label gives them, without the missing one. Empty if
  /// no rule names a value of this column.
  std::vector<std::string> values;
  bool has_times = false;      ///< Some date in training had a time of day.
  std::optional<Split> split;  ///< Only a target has one.
  Writing writing;             ///< Set only if a rule uses the column.

  friend bool operator==(const Feature&, const Feature&) = default;
};

/// One condition of a model. A missing cell is in no range and no set, and a value that training
/// never saw is in no set.
struct Check {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  std::uint32_t feature = 0;
  /// The cell is one of these: places in Feature::values, in increasing order. Empty for a range.
  std::vector<Code> values;
  /// The taxonomy node that has just those values under it, if they stand for one.
  std::string node;
  /// For a range: low <= cell < high. Dates are seconds since 1970.
  double low = -unbounded;
  double high = unbounded;
  /// The cell passes only if it is unknown. The set then has every value, or the range no bounds.
  bool unknown = false;

  [[nodiscard]] bool holds(double number) const {
    return number >= low && (number < high || high == unbounded);
  }
  [[nodiscard]] bool is_range() const { return values.empty(); }
  friend auto operator<=>(const Check&, const Check&) = default;
};

/// A row meets these if it passes them all.
using Checks = std::vector<Check>;

/// IF conditions THEN label UNLESS any one block.
struct ModelRule {
  Checks conditions;
  std::vector<Checks> blocks;
  Code label = 0;  ///< In a vote, the label whose weight is the largest; for points, the event.
  /// For each label. In a vote, the weight that the rule adds; otherwise its probability when this
  /// rule decides.
  std::vector<double> scores;

  /// The training rows that meet the conditions, whatever the blocks and the other rules say, and
  /// those of them that have the label.
  Count covered = 0;
  Count count = 0;
  /// The training rows that the rule decides, or votes on, and those of them that have the label.
  Count decided = 0;
  Count correct = 0;
  bool is_written = false;  ///< Someone wrote it, so its label need not be the likeliest.

  [[nodiscard]] bool is_default() const { return conditions.empty() && blocks.empty(); }
  /// A vote's rule may speak against its label. `count` and `correct` are then the rows without it.
  [[nodiscard]] bool is_against() const {
    return !is_default() && !scores.empty() && scores[label] < 0;
  }

  friend bool operator==(const ModelRule&, const ModelRule&) = default;
};

/// The training rows whose points add up to one total.
struct PointTotal {
  Count total = 0;
  Count rows = 0;
  Count events = 0;

  friend bool operator==(const PointTotal&, const PointTotal&) = default;
};

struct Model {
  Style style = Style::compact;
  /// Its values are the labels, and its kind says whether they are text, numbers or booleans.
  Feature target;
  std::vector<std::string> label_spellings;  ///< Each label as the training data spelled it.
  std::vector<Count> label_counts;
  std::vector<Feature> features;     ///< Every condition column, whether or not a rule uses it.
  std::vector<std::string> missing;  ///< What --missing named in training, which goes on holding.
  /// The last has no conditions and no blocks, so that every row gets an answer.
  std::vector<ModelRule> rules;
  /// Of two labels, the one whose probability is the *risk*.
  Code event = 0;
  /// The answer is the label with the largest probability times this; empty if all count alike. A
  /// vote's last rule includes their logarithms, and its probabilities leave them out again.
  std::vector<double> class_weights;
  double point = 0;                ///< For points: what one adds to the event's log odds.
  std::vector<PointTotal> totals;  ///< For points: those that a training row has, in rising order.

  [[nodiscard]] Code labels() const { return static_cast<Code>(target.values.size()); }
  [[nodiscard]] Count training_rows() const;
  /// Without a scorecard's last, which is no line of the card.
  [[nodiscard]] Count rule_count() const {
    return std::ssize(rules) - (style == Style::points ? 1 : 0);
  }
  /// The size of the model: its conditions, the blocks' included. A range with two bounds is two.
  [[nodiscard]] Count conditions() const;
  /// For each feature, whether a rule or a block tests it.
  [[nodiscard]] std::vector<bool> used_features() const;
  [[nodiscard]] double class_weight(Code label) const {
    return class_weights.empty() ? 1 : class_weights[label];
  }
  /// The answer, by those probabilities and the class weights.
  [[nodiscard]] Code likeliest_label(const std::vector<double>& probabilities) const;

  /// These are for points. The last rule has none.
  [[nodiscard]] Count points(const ModelRule& rule) const;
  /// No total is below the first, or above the second.
  [[nodiscard]] std::pair<Count, Count> total_range() const;
  [[nodiscard]] double risk_at(Count total) const;
  /// The least total at which the answer is the event.
  [[nodiscard]] Count deciding_total() const;

  friend bool operator==(const Model&, const Model&) = default;
};

/// Of two labels: the VALUE of `--target COL=VALUE`, yes or true, the larger number or later date,
/// or else the one with fewer rows.
Code event_label(const Feature& target, const std::vector<Count>& label_counts);

/// Calls `visit` on each of a rule's conditions, and then on each of its blocks'.
template <typename Rule, typename Visit>
void for_each_check(Rule& rule, Visit visit) {
  for (auto& check : rule.conditions) visit(check);
  for (auto& block : rule.blocks) {
    for (auto& check : block) visit(check);
  }
}

}  // namespace roughcut
