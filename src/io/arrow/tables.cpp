#include "roughcut/io/arrow/tables.hpp"

#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <cstdint>
#include <tuple>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "roughcut/io/arrow/streams.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/arrow_stream.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/names.hpp"
#include "roughcut/table/used_entries.hpp"
#include "roughcut/table/whole_source.hpp"

namespace roughcut {
namespace {

// pandas stores periods as counts of months, say, since 1970. They become what it prints.
void spell_periods(SheetColumn& column, const arrow::Field& field, const std::string& source) {
  const auto& metadata = field.metadata();
  if (!metadata || metadata->Get("ARROW:extension:name").ValueOr("") != "pandas.period" ||
      column.stored_as != Kind::number)
    return;
  const std::string type = metadata->Get("ARROW:extension:metadata").ValueOr("");
  const auto is = [&](std::string_view unit) {
    return type.find(fmt::format("\"{}\"", unit)) != std::string::npos;
  };
  const int in_a_year = is("M") ? 12 : is("Q-DEC") ? 4 : is("Y-DEC") || is("A-DEC") ? 1 : 0;
  const bool is_readable = in_a_year != 0 || is("D");
  for (const double count : std::exchange(column.numbers, {})) {
    constexpr double farthest = 2e6;
    if (std::isnan(count)) {
      column.texts.push_back("");
    } else if (!is_readable || std::abs(count) > farthest) {
      throw InputError(
          fmt::format("{}: column {} holds pandas' periods; save them as text or dates", source,
                      in_quotes(column.name)));
    } else if (in_a_year == 0) {
      column.texts.push_back(format_date(count * seconds_per_day));
    } else {
      const double years = std::floor(count / in_a_year);
      const double within = count - years * in_a_year + 1;
      column.texts.push_back(fmt::format(fmt::runtime(in_a_year == 12  ? "{}-{:02}"
                                                      : in_a_year == 4 ? "{}Q{}"
                                                                       : "{}"),
                                         1970 + years, within));
    }
  }
  column.stored_as = Kind::text;
}

void note_unread(const SheetColumn& column, const arrow::ChunkedArray& stored,
                 std::vector<std::string>& unread) {
  const bool has_categories = stored.type()->id() == arrow::Type::DICTIONARY;
  if (!has_categories && stored.null_count() == 0) return;
  std::vector<std::uint8_t> is_blank(column.dictionary_size());
  for (Code entry = 0; entry < is_blank.size(); ++entry) {
    is_blank[entry] = column.stored_as == Kind::number ? std::isnan(column.numbers[entry])
                                                       : column.texts[entry].empty();
  }
  const auto is_blank_cell = [&](Code entry) { return is_blank[entry] != 0; };
  if (stored.null_count() > 0 &&
      std::ranges::count_if(column.codes, is_blank_cell) > stored.null_count())
    unread.push_back("the two kinds of blank in column " + in_quotes(column.name));
  if (!has_categories || column.stored_as != Kind::text) return;
  // Masking a categorical column leaves its old values behind.
  if (!std::ranges::equal(used_entries(column), is_blank, std::logical_or{}))
    unread.push_back("the categories that no row has in column " + in_quotes(column.name));
}

}  // namespace

Sheet sheet_of(const std::shared_ptr<arrow::Table>& table, const std::string& source, bool baskets,
               Job& job) {
  const Attempt attempt{source + " is damaged"};
  attempt(table->Validate());
  ArrowArrayStream stream{};
  attempt(
      arrow::ExportRecordBatchReader(std::make_shared<arrow::TableBatchReader>(table), &stream));
  Sheet sheet = sheet_from_arrow(stream, source, job, baskets);
  for (SheetColumn& column : sheet.columns) {
    const int place = table->schema()->GetFieldIndex(column.name);
    if (place < 0 || sheet.basket_lines) continue;
    spell_periods(column, *table->field(place), source);
    note_unread(column, *table->column(place), sheet.unread);
  }
  return sheet;
}

std::shared_ptr<arrow::RecordBatch> batch_of(const Sheet& sheet, Job& job) {
  const Attempt attempt{"cannot write the output"};
  ArrowArrayStream stream{};
  sheet_to_arrow(sheet, stream, job);
  return attempt(attempt(arrow::ImportRecordBatchReader(&stream))->Next());
}

std::shared_ptr<arrow::Table> with_range_index(const std::shared_ptr<arrow::Table>& table) {
  const auto& metadata = table->schema()->metadata();
  if (!metadata || !metadata->Contains("pandas") || table->num_columns() == 0) return table;
  const Attempt attempt{"cannot read pandas' index"};
  const simdjson::padded_string json(attempt(metadata->Get("pandas")));
  simdjson::dom::parser parser;
  const auto range = parser.parse(json).at_pointer("/index_columns/0");
  std::int64_t start = 0;
  std::int64_t step = 0;
  std::string_view name;
  if (range["start"].get(start) != simdjson::SUCCESS ||
      range["step"].get(step) != simdjson::SUCCESS)
    return table;
  std::ignore = range["name"].get(name);
  if (name.empty() && start == 0 && step == 1) return table;

  arrow::DoubleBuilder labels(arrow::system_memory_pool());
  for (std::int64_t row = 0; row < table->num_rows(); ++row)
    attempt(labels.Append(static_cast<double>(start) +
                          static_cast<double>(row) * static_cast<double>(step)));
  return attempt(
      table->AddColumn(table->num_columns(),
                       arrow::field(fmt::format("{}0__{}", index_prefix, name), arrow::float64()),
                       std::make_shared<arrow::ChunkedArray>(attempt(labels.Finish()))));
}

}  // namespace roughcut
