#include "roughcut/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/cell_notices.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/table/read_column.hpp"
#include "roughcut/table/roles.hpp"

namespace roughcut {
namespace {

std::vector<bool> named_columns(const Sheet& sheet, const std::vector<std::string>& names,
                                std::string_view option) {
  std::vector<bool> named(sheet.columns.size());
  for (const std::string& name : names) named[sheet.column_index(name, option)] = true;
  return named;
}

void read_columns(const Sheet& sheet, const TableOptions& options, Table& table, Job& job) {
  std::vector<bool> left_out = named_columns(sheet, options.ignore, "--ignore");
  for (std::size_t index = 0; index < left_out.size(); ++index) {
    if (left_out[index]) table.ignored.push_back(sheet.columns[index].name);
  }
  if (!options.weight.empty()) left_out[sheet.column_index(options.weight, "--weight")] = true;
  std::vector<std::string> names = options.nominal;
  const bool all_nominal = std::erase(names, "all") > 0;
  const std::vector<bool> nominal = named_columns(sheet, names, "--nominal");
  const StatedRoles of_sheet = stated_roles(sheet, options.roles);
  StatedRoles stated;
  std::vector<std::size_t> kept;
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    if (left_out[index]) continue;
    kept.push_back(index);
    stated.push_back(of_sheet[index]);
    table.nominal.push_back(nominal[index] || is_role_of_labels(stated.back()));
  }
  if (kept.empty())
    throw InputError(fmt::format("{} has no columns besides those left out", sheet.source));

  job.require_memory(kept.size() * sheet.rows() * sizeof(Code));
  const Notation notation(sheet, options.cells);
  table.columns.resize(kept.size());
  for_each_column(kept.size(), sheet.rows(), job, [&](std::size_t place) {
    const std::size_t index = kept[place];
    const Holds unnamed = all_nominal ? Holds::labels : Holds::anything;
    const bool holds_names = nominal[index] || is_role_of_labels(stated[place]);
    table.columns[place] =
        read_column(notation, index, holds_names ? Holds::names : unnamed, stated[place]);
  });
  const std::vector<bool> everything(kept.size(), true);
  notice_cells(sheet, table.columns, all_nominal ? everything : table.nominal, job);
  table.rows = sheet.rows();
  table.total_weight = table.weights.empty()
                           ? static_cast<Count>(table.rows)
                           : std::reduce(table.weights.begin(), table.weights.end());
  assign_roles(table, stated, options.counts_only, job);
  // Said of all columns, it is no evidence of any one's role.
  if (all_nominal) table.nominal = everything;
}

}  // namespace

void CellOptions::declare(Options& options) {
  options.list({"missing", "TEXT", "Further spellings of a missing cell, besides empty and ?"},
               missing);
  options.custom({"decimal", "point|comma", "The decimal mark, where 1,234 leaves it open"},
                 Option::Arity::one, "", [this](std::string_view text) {
                   if (text != "point" && text != "." && text != "comma" && text != ",") {
                     throw InputError("--decimal takes point or comma, not " + in_quotes(text));
                   }
                   decimal_mark = text == "point" || text == "." ? '.' : ',';
                 });
  options.choice({"date-order", "auto|dmy|mdy|ymd", "How to read a date such as 03/04/05"},
                 date_order, {"auto", "dmy", "mdy", "ymd"});
  options.custom(
      {"first-year", "YEAR",
       "The earliest year that two digits stand for, where the column leaves it open"},
      Option::Arity::one, "", [this](std::string_view text) {
        const double year = parse_number(text).value_or(0);
        if (year < 1000 || year > 9000 || year != std::floor(year))
          throw InputError("--first-year takes a year such as 1920, not " + in_quotes(text));
        first_year = static_cast<int>(year);
      });
}

void TableOptions::declare(Options& options) {
  options.add({"weight", "COL", "A column that says how many rows each row stands for"}, weight);
  options.list({"ignore", "COLS", "Columns to leave out"}, ignore);
  options.list({"nominal", "COLS", "Columns whose numbers are only labels, or all"}, nominal);
  options.list({"role", "COL=ROLE",
                "What a column is, where `inspect` has it wrong: category, identifier, person, "
                "code, date, measure, weight or text"},
               roles);
  cells.declare(options);
}

Strings Table::names() const {
  Strings all;
  for (const Column& column : columns) all.push_back(column.name);
  return all;
}

std::size_t Table::column_index(std::string_view name, std::string_view option) const {
  Strings names = this->names();
  for (const std::string& left_out : ignored) names.push_back(left_out);
  const std::size_t index = find_column(name, names, source, option);
  if (index >= columns.size()) {
    throw InputError(fmt::format("column {} is named in both {} and --ignore; remove it from one",
                                 in_quotes(names[index]), option));
  }
  return index;
}

std::vector<Count> read_weights(const Sheet& sheet, const TableOptions& options) {
  if (options.weight.empty()) return {};
  const Column column = read_column(sheet, sheet.column_index(options.weight, "--weight"),
                                    options.cells, Kind::number);
  std::vector<Count> weights(sheet.rows());
  Count total = 0;
  for (Row row = 0; row < weights.size(); ++row) {
    const double weight = column.numbers[column.codes[row]];
    if (!(weight >= 0) || weight != std::floor(weight)) {
      const std::string shown = in_quotes(column.spelling(column.codes[row]));
      const std::string problem = std::isnan(weight) ? "is missing"
                                  : weight < 0       ? shown + " is negative"
                                                     : shown + " is fractional";
      throw InputError(
          fmt::format("{}: the weight {}; column {} counts rows, so it must hold whole numbers "
                      "from 0 up",
                      sheet.place(row), problem, in_quotes(column.name)));
    }
    if (weight > static_cast<double>(limits::total_weight - total)) {
      throw InputError(
          fmt::format("{}: the weights add up to more than the limit of 2^53; scale "
                      "column {} down",
                      sheet.place(row), in_quotes(column.name)));
    }
    weights[row] = static_cast<Count>(weight);
    total += weights[row];
  }
  if (total == 0 && !weights.empty())
    throw InputError(fmt::format("{} is empty: every row has weight 0", sheet.source));
  return weights;
}

Table read_table(const Sheet& sheet, const TableOptions& options, Job& job) {
  if (sheet.rows() == 0) throw InputError(fmt::format("{} is empty: it has no rows", sheet.source));
  Table table{.source = sheet.source, .weights = read_weights(sheet, options)};
  if (std::ranges::count(table.weights, 0) == 0) {
    read_columns(sheet, options, table, job);
  } else {
    for (Row row = 0; row < sheet.rows(); ++row) {
      if (table.weights[row] != 0) table.source_rows.push_back(row);
    }
    std::erase(table.weights, 0);
    read_columns(take_rows(sheet, table.source_rows), options, table, job);
  }
  return table;
}

}  // namespace roughcut
