#include "roughcut/taxonomy/inspect.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/diagnoses.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut {
namespace {

std::string usual_finest(const Column& column) {
  if (column.kind == Kind::date) return is_named_as_birth(column.name) ? "year" : "month";
  if (column.role != ColumnRole::code) return {};
  if (diagnoses_in(column)) return "category";
  return is_named_as_postcode(column.name) ? "3" : "";
}

Inspection::ColumnSummary summarize(const Table& table, std::size_t index) {
  constexpr std::size_t most_examples = 4;
  const Column& column = table.columns[index];
  const std::vector<Count> counts = rows_by_value(table, column);
  const Code present = column.present_values();
  Inspection::ColumnSummary summary{
      .name = column.name,
      .kind = column.kind,
      .role = column.role,
      .reason = column.role_reason,
      .left_out = column.names_rows,
      .values = present,
      .missing = column.missing ? counts[*column.missing] : 0,
      .ordered = !column.numbers.empty() && !table.nominal[index] && present > 2,
      .usual_finest = usual_finest(column)};
  if (summary.ordered) {
    summary.examples = {column.label(0), column.label(present - 1)};
    return summary;
  }
  std::vector<Code> commonest(std::min<std::size_t>(most_examples, present));
  std::ranges::partial_sort_copy(
      std::views::iota(Code{0}, present), commonest,
      [&](Code a, Code b) { return std::pair(counts[b], a) < std::pair(counts[a], b); });
  for (const Code code : commonest) summary.examples.push_back(column.label(code));
  return summary;
}

}  // namespace

Inspection inspect(const Sheet& sheet, const InspectOptions& options, Job& job) {
  if (sheet.basket_lines)
    throw InputError("inspect describes a table's columns, and baskets have none");
  const Table table = read_table(sheet, options.table, job);
  Inspection inspection{.source = table.source, .rows = table.total_weight};
  inspection.columns.resize(table.columns.size());
  for_each_column(table.columns.size(), table.rows, job,
                  [&](std::size_t index) { inspection.columns[index] = summarize(table, index); });
  return inspection;
}

}  // namespace roughcut
