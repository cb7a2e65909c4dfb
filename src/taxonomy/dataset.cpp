#include "roughcut/taxonomy/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/taxonomy/fit.hpp"

namespace roughcut {
namespace {

const Hierarchy* offered_for(const Hierarchies& hierarchies, const Sheet& sheet,
                             const std::string& column) {
  if (const auto exact = hierarchies.offered.find(column); exact != hierarchies.offered.end()) {
    return &exact->second;
  }
  for (const auto& [name, hierarchy] : hierarchies.offered) {
    if (folded(name) != folded(column)) continue;
    if (std::ranges::count(sheet.columns, name, &SheetColumn::name) == 0) return &hierarchy;
  }
  return nullptr;
}

}  // namespace

Taxonomies given_taxonomies(const Dataset& data, const Table& table) {
  // Names are looked up in the sheet, so that a taxonomy for an ignored column is no error.
  std::map<std::string, const Hierarchy*> named;
  for (const auto& [name, hierarchy] : data.hierarchies.named) {
    if (name.empty()) {
      throw InputError(fmt::format("--taxonomy {0} names no column; write --taxonomy COL={0}",
                                   hierarchy.source));
    }
    const std::string& column =
        data.sheet.columns[data.sheet.column_index(name, "--taxonomy")].name;
    if (!named.emplace(column, &hierarchy).second) {
      throw InputError(fmt::format("--taxonomy names column '{}' twice; keep one file", column));
    }
  }

  Taxonomies taxonomies(table.columns.size());
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    const Hierarchy* hierarchy = named.contains(column.name)
                                     ? named.at(column.name)
                                     : offered_for(data.hierarchies, data.sheet, column.name);
    if (hierarchy) taxonomies[index] = fit_hierarchy(*hierarchy, column, Unlisted::refused);
  }
  return taxonomies;
}

const Hierarchy* given_hierarchy(const Dataset& data, const std::string& column) {
  for (const auto& [name, hierarchy] : data.hierarchies.named) {
    if (data.sheet.columns[data.sheet.column_index(name, "--taxonomy")].name == column) {
      return &hierarchy;
    }
  }
  return offered_for(data.hierarchies, data.sheet, column);
}

std::optional<Taxonomy> given_taxonomy(const Dataset& data, const Baskets& baskets) {
  const Hierarchies& given = data.hierarchies;
  if (given.named.size() > 1) {
    throw InputError("baskets have one taxonomy, over their items; give --taxonomy FILE once");
  }
  const Hierarchy* hierarchy = given.named.empty()
                                   ? offered_for(given, data.sheet, baskets.items.name)
                                   : &given.named.begin()->second;
  if (!hierarchy && !given.offered.empty()) {
    throw InputError(
        fmt::format("--taxonomies has no file {}.csv for the items; give --taxonomy FILE instead",
                    baskets.items.name));
  }
  if (!hierarchy) return std::nullopt;
  return fit_hierarchy(*hierarchy, baskets.items, Unlisted::under_root);
}

}  // namespace roughcut
