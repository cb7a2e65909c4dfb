#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "roughcut/files/arff.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

// Moves through the lines that are neither blank nor comments, and through each one's values.
class Lines {
 public:
  Lines(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  bool next() {
    has_comments_ |= rest_.starts_with('%');
    while (!text_.empty()) {
      if (next_feed_ == nullptr || next_feed_ < text_.data())
        next_feed_ = text_.data() + std::min(text_.find('\n'), text_.size());
      const std::string_view line = text_.substr(0, next_feed_ - text_.data());
      const std::size_t end = std::min(line.find('\r'), line.size());
      rest_ = trimmed(text_.substr(0, end));
      text_.remove_prefix(std::min(end + (text_.substr(end, 2) == "\r\n" ? 2 : 1), text_.size()));
      ++number_;
      if (!at_end()) return true;
      has_comments_ |= !std::exchange(rest_, {}).empty();
    }
    return false;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty() || rest_[0] == '%'; }
  [[nodiscard]] bool has_comments() const { return has_comments_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string place() const { return fmt::format("{}, line {}", source_, number_); }
  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", place(), problem));
  }

  bool take(std::string_view lower_case) {
    if (!spells(rest_.substr(0, lower_case.size()), lower_case)) return false;
    skip(lower_case.size());
    return true;
  }

  void take_comma() {
    if (rest_.starts_with(',')) skip(1);
  }

  // A quoted value, or else the text up to one of `Stops`. It lasts until the next call.
  template <char... Stops>
  std::string_view value() {
    std::string_view text;
    if (rest_.starts_with('\'') || rest_.starts_with('"')) {
      text = trimmed(unquote());
    } else {
      const std::size_t end =
          std::ranges::find_if(rest_, [](char byte) { return ((byte == Stops) || ...); }) -
          rest_.begin();
      text = trimmed(rest_.substr(0, end));
      skip(end);
    }
    check_cell_size(text.size(), [this] { return place(); });
    return text;
  }

 private:
  void skip(std::size_t bytes) {
    while (bytes < rest_.size() && (rest_[bytes] == ' ' || rest_[bytes] == '\t')) ++bytes;
    rest_.remove_prefix(bytes);
  }

  std::string_view unquote() {
    unquoted_.clear();
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      char byte = rest_[at];
      if (byte == rest_[0]) {
        skip(at + 1);
        return unquoted_;
      }
      if (byte == '\\' && at + 1 < rest_.size()) {
        byte = rest_[++at];
        byte = byte == 'n' ? '\n' : byte == 'r' ? '\r' : byte == 't' ? '\t' : byte;
      }
      unquoted_ += byte;
    }
    refuse("a quote is never closed; close it, and write a quote inside as \\'");
  }

  std::string_view text_;
  std::string_view source_;
  std::string_view rest_;
  const char* next_feed_ = nullptr;  // Kept, since lines may end in CR alone.
  std::size_t number_ = 0;
  bool has_comments_ = false;
  std::string unquoted_;
};

struct Attribute {
  std::string name;
  std::string zero;  // What a sparse row means by leaving it out.
  bool is_numeric = false;
  ColumnBuilder cells;
};

std::vector<Attribute> read_attributes(Lines& lines, std::string_view source) {
  std::vector<Attribute> attributes;
  while (lines.next()) {
    if (lines.take("@relation")) continue;
    if (lines.take("@data")) return attributes;
    if (!lines.take("@attribute")) lines.refuse("expected @relation, @attribute or @data");
    Attribute& attribute = attributes.emplace_back();
    check_shape(source, attributes.size());
    attribute.name = lines.value<' ', '\t', '{'>();
    if (lines.take("{")) {
      attribute.zero = lines.value<',', '}'>();
    } else if (lines.take("numeric") || lines.take("real") || lines.take("integer")) {
      attribute.zero = "0";
      attribute.is_numeric = true;
    } else if (!lines.take("string") && !lines.take("date")) {
      lines.refuse(fmt::format("the type of {} must be numeric, string, date or a list in braces",
                               in_quotes(attribute.name)));
    }
  }
  throw InputError(fmt::format("{} is empty: it has no @data line", source));
}

void add_cell(Attribute& attribute, std::string_view value) {
  attribute.cells.add(value == "?" ? std::string_view() : value);
}

void read_dense_row(Lines& lines, std::vector<Attribute>& attributes) {
  std::size_t count = 0;
  for (bool more = true; more; ++count) {
    const std::string_view value = lines.value<',', '\t', '%'>();
    if (count < attributes.size()) add_cell(attributes[count], value);
    if (count == attributes.size() && value.starts_with('{'))
      lines.refuse("the row has a weight in braces; make it an attribute, and use --weight");
    lines.take_comma();
    more = !lines.at_end();
  }
  if (count != attributes.size()) {
    lines.refuse(
        fmt::format("the row has {} values, but there are {} attributes; quote values "
                    "that hold a comma, and write ? for a missing one",
                    count, attributes.size()));
  }
}

void read_sparse_row(Lines& lines, std::vector<Attribute>& attributes) {
  std::size_t next = 0;
  const auto fill_until = [&](std::size_t end) {
    for (; next < end; ++next) add_cell(attributes[next], attributes[next].zero);
  };
  while (!lines.take("}")) {
    const std::string_view text = lines.value<' ', '\t', '}'>();
    std::size_t index = attributes.size();
    const char* const end = std::from_chars(text.begin(), text.end(), index).ptr;
    if (end != text.end() || index < next || index >= attributes.size())
      lines.refuse("a sparse row lists attribute numbers in rising order, as {1 x, 3 y}");
    fill_until(index);
    add_cell(attributes[next++], lines.value<',', '}'>());
    lines.take_comma();
  }
  if (!lines.at_end())
    lines.refuse("text follows the row; make a weight an attribute, and use --weight");
  fill_until(attributes.size());
}

}  // namespace

bool looks_like_arff(std::string_view text) {
  Lines lines(text.substr(0, limits::cell_bytes), {});
  return lines.next() && lines.take("@relation");
}

Sheet parse_arff(std::string_view text, const std::string& source, Job& job) {
  Lines lines(text, source);
  std::vector<Attribute> attributes = read_attributes(lines, source);
  Sheet sheet{.source = source};
  sheet.places.unit = "line";
  constexpr Row rows_between_checks = 16;
  for (Row row = 0; lines.next(); ++row) {
    if (row % rows_between_checks == 0) job.check();
    check_shape(source, attributes.size(), row + 1);
    sheet.places.mark(row, lines.number());
    lines.take("{") ? read_sparse_row(lines, attributes) : read_dense_row(lines, attributes);
  }
  for (Attribute& attribute : attributes) {
    sheet.columns.push_back(std::move(attribute.cells).finish(std::move(attribute.name)));
    // Conversions from CSV leave decimal commas in quotes.
    SheetColumn& column = sheet.columns.back();
    column.typed_numerals =
        attribute.is_numeric && column.texts.bytes().find(',') == std::string_view::npos;
  }
  if (lines.has_comments()) sheet.unread.emplace_back("comments");
  settle_names(sheet);
  return sheet;
}

}  // namespace roughcut
