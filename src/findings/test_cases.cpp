#include "roughcut/findings/test_cases.hpp"

#include <fmt/format.h>

#include "roughcut/job/errors.hpp"
#include "roughcut/rules/column_forms.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {

Cases read_test_cases(const RuleSet& rules, const Dataset& test, const Cases& earlier,
                      CaseOptions options, Job& job) {
  if (!options.table.weight.empty()) {
    options.weight_is = earlier.sampled ? WeightMeaning::sampling : WeightMeaning::count;
  }
  Cases cases = read_cases_for(rules, true, test, options, job);
  for (Column& column : cases.table.columns) {
    const Column& model = earlier.table.columns[earlier.table.column_index(column.name, "--test")];
    if (model.kind == Kind::text) continue;
    CellOptions cells = options.table.cells;
    cells.earlier = conventions_of(model);
    column =
        read_column(test.sheet, test.sheet.column_index(column.name, "--test"), cells, model.kind);
    if ((model.unit == Unit::percent && looks_like_shares(column)) ||
        (column.unit == Unit::percent && looks_like_shares(model))) {
      throw InputError(
          fmt::format("column {} has percentages in one of {} and {}, and shares such as 0.9 in "
                      "the other; write "
                      "it in one way",
                      in_quotes(column.name), earlier.source, cases.source));
    }
  }
  cases.taxonomies = given_taxonomies(test, cases.table);
  return cases;
}

}  // namespace roughcut
