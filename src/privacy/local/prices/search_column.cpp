#include "roughcut/privacy/local/prices/search_column.hpp"

#include <algorithm>

namespace roughcut::local {
namespace {

SearchColumn lay_out_column(const PricingProblem& problem, std::size_t index) {
  const Units& units = problem.units;
  const Taxonomy& taxonomy = units.taxonomy(index);
  SearchColumn column{.share = static_cast<float>(problem.column_shares[index])};
  column.heights.push_back(static_cast<float>(units.height(index, taxonomy.root())));
  for (const Unit unit : problem.unit_of) {
    const Node node = units.node(unit, index);
    column.levels = std::max<std::size_t>(column.levels, taxonomy.depth(node) + 1);
    const double mass = units.mass(unit, index) / problem.typical_cost;
    column.cells.push_back(
        {static_cast<float>(mass), static_cast<float>(mass * units.height(index, node))});
  }
  column.paths.resize(column.cells.size() * column.levels);
  std::vector<Node> number(taxonomy.size());
  for (std::size_t demand = 0; demand < column.cells.size(); ++demand) {
    for (Node node = units.node(problem.unit_of[demand], index); node != taxonomy.root();
         node = taxonomy.parent(node)) {
      if (number[node] == 0) {
        number[node] = static_cast<Node>(column.heights.size());
        column.heights.push_back(static_cast<float>(units.height(index, node)));
      }
      column.paths[demand * column.levels + taxonomy.depth(node) - 1] = number[node];
    }
  }
  return column;
}

}  // namespace

std::vector<SearchColumn> search_columns(const PricingProblem& problem) {
  std::vector<SearchColumn> columns;
  columns.reserve(problem.units.columns());
  for (std::size_t index = 0; index < problem.units.columns(); ++index) {
    columns.push_back(lay_out_column(problem, index));
  }
  std::ranges::stable_sort(columns, {}, [](const auto& column) { return column.heights.size(); });
  return columns;
}

}  // namespace roughcut::local
