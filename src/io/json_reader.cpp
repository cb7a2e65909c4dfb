#include "roughcut/io/json_reader.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <utility>

#include "roughcut/files/basket_lines.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

namespace json = simdjson::ondemand;

// `[{...}, ...]` or `[[...], ...]`, as opposed to a basket on the first line.
bool is_one_array(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with('[')) return false;
  text = trimmed(text.substr(1));
  return text.starts_with('{') || text.starts_with('[');
}

class JsonReader {
 public:
  JsonReader(const std::string& source, Job& job) : baskets_(source), job_(job) {
    sheet_.source = source;
  }

  Sheet read(std::string_view text) && {
    end_ = text.end();
    try {
      is_one_array(text) ? read_array(text) : read_lines(text);
    } catch (const simdjson::simdjson_error& error) {
      refuse(fmt::format("this is not valid JSON ({})", error.what()));
    }
    if (holds_baskets_) return std::move(baskets_).finish();
    for (Code column = 0; column < columns_.size(); ++column) {
      columns_[column].pad(rows_);
      sheet_.columns.push_back(
          std::move(columns_[column]).finish(std::string(names_.texts()[column])));
      sheet_.columns.back().typed_numerals = has_fractions_[column];
      sheet_.columns.back().declared_text = !has_bare_values_[column];
    }
    settle_names(sheet_);
    return std::move(sheet_);
  }

 private:
  [[nodiscard]] std::string place() const {
    return fmt::format("{}, {} {}", sheet_.source, sheet_.places.unit, line_);
  }
  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", place(), problem));
  }

  void read_lines(std::string_view text) {
    sheet_.places.unit = "line";
    const char line_end = text.find('\n') == text.npos ? '\r' : '\n';
    while (!text.empty()) {
      const std::size_t end = std::min(text.find(line_end), text.size());
      const std::string_view line = trimmed(text.substr(0, end));
      text.remove_prefix(std::min(end + 1, text.size()));
      ++line_;
      if (line.empty()) continue;
      json::document document = start(line);
      if (document.is_scalar()) refuse(expected_record);
      read_record(document.get_value());
      if (!document.at_end()) refuse("text follows the record; put each on a line of its own");
    }
  }

  void read_array(std::string_view text) {
    sheet_.places.unit = "record";
    line_ = 1;
    json::document document = start(text);
    for (json::value record : document.get_array()) {
      read_record(record);
      ++line_;
    }
    if (!document.at_end()) refuse("text follows the array");
  }

  json::document start(std::string_view text) {
    constexpr std::size_t parser_bytes_per_byte = 7;
    if (text.size() > limits::cell_bytes) job_.require_memory(text.size() * parser_bytes_per_byte);
    if (std::cmp_less(end_ - text.end(), simdjson::SIMDJSON_PADDING)) {
      padded_ = text;
      text = padded_;
    }
    return parser_.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING);
  }

  void read_record(json::value record) {
    if (constexpr std::size_t often = 16; rows_ % often == 0) job_.check();
    const json::json_type type = record.type();
    if (rows_ == 0) holds_baskets_ = type == json::json_type::array;
    if (type != (holds_baskets_ ? json::json_type::array : json::json_type::object))
      refuse(expected_record);
    sheet_.places.mark(static_cast<Row>(rows_), line_);
    if (holds_baskets_) {
      for (json::value item : record.get_array()) {
        if (!item.is_scalar()) refuse("a basket's items must be single values");
        baskets_.add(cell_of(item, 1));
      }
      baskets_.end_basket(line_);
    } else {
      read_object(record.get_object(), "", 1);
    }
    check_shape(sheet_.source, columns_.size(), ++rows_);
  }

  void check_depth(std::size_t depth) const {
    if (depth > limits::json_depth)
      refuse(fmt::format("the JSON is nested deeper than the limit of {}", limits::json_depth));
  }

  void read_object(json::object object, const std::string& prefix, std::size_t depth) {
    check_depth(depth);
    std::string long_name;
    for (json::field field : object) {
      std::string_view name = trimmed(field.unescaped_key(false).value());
      if (!prefix.empty()) name = long_name.assign(prefix).append(name);
      check_cell_size(name.size(), [this] { return place(); });
      json::value value = field.value();
      if (value.type() == json::json_type::object) {
        read_object(value.get_object(), std::string(name) + '.', depth + 1);
        continue;
      }
      const Code column = names_.code_of(name, /*padded=*/prefix.empty());
      if (column == columns_.size()) {
        check_shape(place(), column + 1);
        columns_.emplace_back();
        has_fractions_.push_back(false);
        has_bare_values_.push_back(false);
      }
      ColumnBuilder& cells = columns_[column];
      if (cells.rows() > rows_) refuse(fmt::format("the key {} is repeated", in_quotes(name)));
      cells.pad(rows_);
      const bool is_number = value.type() == json::json_type::number;
      if (is_number || value.type() == json::json_type::boolean) has_bare_values_[column] = true;
      const std::string_view cell = cell_of(value, depth);
      if (is_number && !has_fractions_[column])
        has_fractions_[column] = cell.find('.') != cell.npos;
      cells.add(cell, /*padded=*/!cell.empty() && cell.data() != compact_.data());
    }
    // Every key becomes a full column, however few rows have it.
    if (const std::size_t size = rows_ * columns_.size(); size > 2 * checked_size_) {
      checked_size_ = size;
      job_.require_memory(size * sizeof(Code));
    }
  }

  std::string_view cell_of(json::value value, std::size_t depth) {
    std::string_view cell;
    if (value.type() == json::json_type::string) {
      cell = value.get_string();
    } else if (value.is_scalar()) {
      // A number keeps its spelling. Python writes NaN and Infinity, which JSON lacks.
      cell = trimmed(value.raw_json_token());
      if (cell == "null" || cell == "NaN") return {};
      const bool is_word = cell == "true" || cell == "false" || cell.ends_with("Infinity");
      if (!is_word && value.get_double().error() != simdjson::SUCCESS)
        refuse(fmt::format("{} is not a JSON value; put text in double quotes", in_quotes(cell)));
    } else {
      compact_.clear();
      append_compact(value, depth + 1);
      cell = compact_;
    }
    check_cell_size(cell.size(), [this] { return place(); });
    return cell;
  }

  // Spells a nested value without spaces, so that equal ones are one value.
  void append_compact(json::value value, std::size_t depth) {
    if (value.is_scalar()) {
      compact_ += trimmed(value.raw_json_token());
      if (value.type() == json::json_type::string) std::ignore = value.get_string().value();
      return;
    }
    check_depth(depth);
    const bool is_array = value.type() == json::json_type::array;
    compact_ += is_array ? '[' : '{';
    if (is_array) {
      for (json::value item : value.get_array()) {
        append_compact(item, depth + 1);
        compact_ += ',';
      }
    } else {
      for (json::field field : value.get_object()) {
        compact_ += fmt::format("\"{}\":", field.escaped_key());
        append_compact(field.value(), depth + 1);
        compact_ += ',';
      }
    }
    if (compact_.ends_with(',')) compact_.pop_back();
    compact_ += is_array ? ']' : '}';
  }

  static constexpr std::string_view expected_record =
      "the records must be all objects, for rows, or all arrays, for baskets";

  json::parser parser_;
  const char* end_ = nullptr;
  simdjson::padded_string padded_;  // The parser reads past a text, so the last is a copy.
  Sheet sheet_;
  Dictionary names_;
  std::vector<ColumnBuilder> columns_;
  std::vector<bool> has_fractions_;  // For each column: some cell is a JSON number with a point.
  std::vector<bool> has_bare_values_;
  BasketLinesBuilder baskets_;
  Job& job_;
  bool holds_baskets_ = false;
  std::size_t rows_ = 0;
  std::size_t line_ = 0;
  std::size_t checked_size_ = 1 << 20;
  std::string compact_;
};

}  // namespace

bool looks_like_json(std::string_view text) {
  const std::string start = folded(text.substr(0, 64));
  return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[\"") ||
         start.starts_with("[[");
}

Sheet parse_json_rows(std::string_view text, const std::string& source, Job& job) {
  return JsonReader(source, job).read(text);
}

}  // namespace roughcut
