#include "roughcut/taxonomy/propose.hpp"

#include "roughcut/taxonomy/build.hpp"

namespace roughcut {

Hierarchy propose_taxonomy(const Sheet& sheet, const ProposeOptions& options, Job& job) {
  const Table table = read_table(sheet, options.table, job);
  const std::size_t index = table.column_index(options.column, "taxonomy");
  const Column& column = table.columns[index];
  const Taxonomy taxonomy = build_taxonomy(column, table.nominal[index]);

  Hierarchy hierarchy{.source = "the taxonomy of " + column.name};
  for (Code code = 0; code < column.values; ++code) {
    job.check();
    Hierarchy::Line line{code + 1, {code == column.missing ? "?" : column.label(code)}};
    for (Node node = code; node != taxonomy.root();) {
      node = taxonomy.parent(node);
      line.labels.emplace_back(taxonomy.label(node));
    }
    hierarchy.lines.push_back(std::move(line));
  }
  return hierarchy;
}

}  // namespace roughcut
