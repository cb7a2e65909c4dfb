#pragma once

#include <optional>
#include <span>
#include <vector>

#include "roughcut/privacy/plan.hpp"
#include "roughcut/privacy/release/labels.hpp"
#include "roughcut/table/baskets.hpp"

namespace roughcut {

/// A table's released cells, still in the source's order.
struct TableDraft {
  std::vector<SheetColumn> columns;  ///< One for each of the plan's, from `labelled_column`.
  std::vector<Count> weights;        ///< Empty without a weight column.
  std::optional<SheetColumn> person;
};

/// Puts rows in an order that depends only on what they show, merges equal weighted ones, and gives
/// the sheet the source's dialect and order of columns. The person's column comes last.
Sheet arranged_table(TableDraft draft, const Plan& plan, const Sheet& source, bool keep_order);

/// An arranged table without its person's column, which only the audit may see.
Sheet without_person(Sheet sheet, const Plan& plan, const Sheet& source);

/// For each item, what the plan makes of it. One that is `by_default` is dropped.
std::vector<Label> planned_items(const Plan& plan, const Column& items);

/// The baskets with their items relabelled, sorted and written once. The baskets are sorted by what
/// they show, unless `keep_order`, and numbered from 1; equal weighted ones are merged.
Sheet arranged_baskets(const Baskets& baskets, const std::vector<Label>& labels, const Plan& plan,
                       const Sheet& source, bool keep_order);

/// The weight column of a release, in the type of the source's.
SheetColumn weight_column(const Plan& plan, const Sheet& source, std::span<const Count> weights);

}  // namespace roughcut
