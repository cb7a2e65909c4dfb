#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "roughcut/privacy/plan.hpp"
#include "roughcut/table/column.hpp"

namespace roughcut {

/// What a cell is released as.
struct Label {
  std::optional<Code> value;  ///< If it is unchanged.
  std::string_view text;      ///< Otherwise.
  bool by_default = false;    ///< The plan has no rule for it.
};

/// For each of the column's values, what the plan makes of it. The labels refer to the plan.
std::vector<Label> planned_labels(const ColumnPlan& plan, const Column& column);

/// Each value as itself.
std::vector<Label> own_labels(const Column& column);

/// For each of the column's values, whether it is one of the plan's target values.
std::vector<bool> planned_targets(const ColumnPlan& plan, const Column& column);

/// The cells of a release, from an index into `labels` for each row. Its dictionary is sorted and
/// holds only what some cell shows, each text once, since a file format may write it out. It keeps
/// the type that the source declared if no cell changed.
SheetColumn labelled_column(const Column& column, Kind stored_as, const std::vector<Label>& labels,
                            std::vector<Code> cells);

}  // namespace roughcut
