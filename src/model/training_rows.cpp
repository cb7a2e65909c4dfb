#include "roughcut/model/training_rows.hpp"

#include <algorithm>
#include <numeric>

#include "roughcut/model/written_rules.hpp"
#include "roughcut/table/each_column.hpp"

namespace roughcut {

std::vector<std::string> known_labels(const Column& column) {
  std::vector<std::string> labels;
  for (Code code = 0; code < column.values; ++code) {
    if (code != column.missing) labels.push_back(column.label(code));
  }
  return labels;
}

Column take_rows(const Column& column, std::span<const Row> rows) {
  Column taken{.name = column.name, .kind = column.kind};
  taken.decimal_mark = column.decimal_mark;
  taken.date_order = column.date_order;
  taken.first_year = column.first_year;
  taken.unit = column.unit;
  taken.role = column.role;
  taken.role_reason = column.role_reason;
  taken.names_rows = column.names_rows;
  taken.codes.resize(rows.size());
  std::ranges::transform(rows, taken.codes.begin(), [&](Row row) { return column.codes[row]; });

  constexpr Code unused = ~Code{0};
  std::vector<Code> new_codes(column.values, unused);
  for (const Code code : taken.codes) new_codes[code] = 0;
  for (Code code = 0; code < column.values; ++code) {
    if (new_codes[code] == unused) continue;
    new_codes[code] = taken.values++;
    if (code == column.missing) taken.missing = new_codes[code];
    if (!column.numbers.empty()) taken.numbers.push_back(column.numbers[code]);
    if (!column.texts.empty()) taken.texts.push_back(column.texts[code]);
    if (!column.spellings.empty()) taken.spellings.push_back(column.spellings[code]);
  }
  for (const auto& [alias, code] : column.aliases) {
    if (new_codes[code] != unused) taken.aliases.emplace_back(alias, new_codes[code]);
  }
  if (taken.values == column.values) return taken;
  for (Code& code : taken.codes) code = new_codes[code];
  return taken;
}

Table take_rows(const Table& table, std::span<const Row> rows, std::vector<Count> weights,
                Job& job) {
  Table taken{.source = table.source,
              .nominal = table.nominal,
              .weights = std::move(weights),
              .ignored = table.ignored};
  job.require_memory(table.columns.size() * rows.size() * sizeof(Code));
  taken.columns.resize(table.columns.size());
  for_each_column(table.columns.size(), rows.size(), job, [&](std::size_t index) {
    taken.columns[index] = take_rows(table.columns[index], rows);
  });
  taken.rows = rows.size();
  taken.total_weight = taken.weights.empty()
                           ? static_cast<Count>(rows.size())
                           : std::reduce(taken.weights.begin(), taken.weights.end());
  return taken;
}

Training take_rows(const Dataset& data, const Training& training, std::span<const Row> rows,
                   std::vector<Count> weights, Job& job) {
  Training taken{.table = take_rows(training.table, rows, std::move(weights), job),
                 .target = training.target,
                 .label_weights = training.label_weights,
                 .limits = training.limits,
                 .split = training.split,
                 .style = training.style,
                 .event = training.event,
                 .directions = training.directions,
                 .learns_rules = training.learns_rules};
  carry_written_rules(training, taken);
  taken.taxonomies = given_taxonomies(data, taken.table);
  taken.target.codes.resize(rows.size());
  std::ranges::transform(rows, taken.target.codes.begin(),
                         [&](Row row) { return training.target.codes[row]; });
  return taken;
}

}  // namespace roughcut
