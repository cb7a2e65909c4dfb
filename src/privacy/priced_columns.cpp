#include "roughcut/privacy/priced_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "roughcut/job/errors.hpp"
#include "roughcut/privacy/withholding.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/value_profile.hpp"
#include "roughcut/taxonomy/finest.hpp"

namespace roughcut {
namespace {

std::vector<Count> cells_by_value(const Subject& subject, std::size_t index) {
  const Column& column = subject.column(index);
  std::vector<Count> cells(column.values);
  if (!subject.baskets) {
    cells = rows_by_value(subject.table, column);
    for (Code value = 0; subject.masked.contains(index) && value < column.values; ++value) {
      if (subject.is_secret(index, value)) cells[value] = 0;
    }
    return cells;
  }
  for (Row basket = 0; basket < subject.baskets->size(); ++basket) {
    for (const Code item : (*subject.baskets)[basket]) {
      if (!subject.is_secret(0, item)) cells[item] += subject.baskets->weight(basket);
    }
  }
  return cells;
}

void set_importance(std::vector<PricedColumn>& columns, const Subject& subject,
                    const std::string& setting) {
  if (subject.baskets) throw InputError("--importance is for tables; baskets have no columns");
  const std::size_t equals = setting.rfind('=');
  const std::optional<double> weight =
      equals == std::string::npos ? std::nullopt : parse_number(setting.substr(equals + 1));
  constexpr double most_weight = 1e12;
  if (!weight || *weight < 0 || *weight > most_weight) {
    throw InputError(
        fmt::format("--importance takes a column and a weight that is not negative, such as age=2, "
                    "not {}",
                    in_quotes(setting)));
  }
  const std::size_t index = subject.table.column_index(setting.substr(0, equals), "--importance");
  const auto column = std::ranges::find(columns, index, &PricedColumn::index);
  if (column == columns.end()) {
    throw InputError(fmt::format("--importance names column {}, which is never generalized",
                                 in_quotes(subject.column(index).name)));
  }
  column->importance = *weight;
}

void prepare(PricedColumn& priced, Subject& subject) {
  const Column& column = *priced.column;
  std::optional<Taxonomy>& taxonomy = subject.taxonomies[priced.index];
  priced.taxonomy_given = taxonomy.has_value();
  if (!taxonomy && subject.baskets) taxonomy = Taxonomy::flat(column);
  if (!taxonomy) {
    const bool nominal = subject.table.nominal[priced.index];
    const auto finest = subject.finest.find(priced.index);
    taxonomy = finest == subject.finest.end()
                   ? build_taxonomy(column, nominal, &priced.extents)
                   : build_taxonomy_from(finest->second.level, column, nominal, &priced.extents);
    if (subject.masked.contains(priced.index)) {
      taxonomy = subject.masked.at(priced.index).masked(*taxonomy, &priced.extents);
    }
    priced.identifier = could_name_someone(column);
  }
  priced.taxonomy = &*taxonomy;
  priced.holds_secrets = subject.masked.contains(priced.index);
  priced.cells = cells_by_value(subject, priced.index);
  const bool is_constant = !subject.baskets && column.values == 1;
  if (is_constant) priced.importance = 0;
}

std::vector<bool> releasable(const PricedColumn& priced, const Subject& subject) {
  const auto finest = subject.finest.find(priced.index);
  if (finest == subject.finest.end()) return {};
  return releasable_nodes(finest->second.level, *priced.column, *priced.taxonomy,
                          finest->second.hierarchy());
}

// A mean of equal values is that value, which is too fine for an identifier or under --finest.
bool suits_means(const PricedColumn& priced, const Subject& subject) {
  return !subject.table.nominal[priced.index] && !priced.identifier && !priced.holds_secrets &&
         !subject.finest.contains(priced.index) && MeanCosts::suits(*priced.column);
}

}  // namespace

std::vector<PricedColumn> price_columns(Subject& subject, const HideOptions& options, Job& job) {
  job.begin("building taxonomies");
  std::vector<PricedColumn> columns;
  columns.reserve(subject.known.size());
  for (const std::size_t index : subject.known) columns.push_back({index, &subject.column(index)});
  for (const std::string& setting : options.importance) set_importance(columns, subject, setting);
  for_each_column(columns.size(), subject.table.rows, job,
                  [&](std::size_t place) { prepare(columns[place], subject); });

  double total = 0;
  for (const PricedColumn& column : columns) total += column.importance;
  for (PricedColumn& column : columns) {
    column.share = total > 0 ? column.importance / total : 0;
    column.costs.emplace(*column.taxonomy, column.cells, options.loss, column.share,
                         column.identifier ? subject.requirements.k : 1,
                         releasable(column, subject));
    if (options.numbers == NumbersAs::means && suits_means(column, subject)) {
      column.means.emplace(*column.column, column.cells, column.share);
    }
  }
  return columns;
}

}  // namespace roughcut
