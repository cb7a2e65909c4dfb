#include "packed_sheet.hpp"

#include <algorithm>
#include <ranges>
#include <type_traits>
#include <vector>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/filling.hpp"

namespace roughcut::python {
namespace {

constexpr std::size_t byte_codes = 256;

template <typename Value>
concept Plain = std::is_trivially_copyable_v<Value>;

struct Packer {
  std::string bytes;

  void operator()(const Plain auto& value) { put(&value, sizeof value); }
  template <std::ranges::contiguous_range Values>
    requires(!Plain<Values>)
  void operator()(const Values& values) {
    (*this)(values.size());
    put(values.data(), values.size() * sizeof values[0]);
  }
  void operator()(const Strings& texts) {
    std::vector<std::uint32_t> sizes(texts.size());
    for (std::size_t index = 0; index < texts.size(); ++index) sizes[index] = texts[index].size();
    (*this)(sizes);
    (*this)(texts.bytes().size());
    bytes += texts.bytes();
  }
  void count(const auto& parts) { (*this)(parts.size()); }
  void as_bytes(const std::vector<Code>& codes) {
    (*this)(codes.size());
    bytes.resize(bytes.size() + codes.size());
    std::ranges::copy(codes, bytes.end() - std::ssize(codes));
  }
  void put(const void* from, std::size_t size) {
    bytes.append(static_cast<const char*>(from), size);
  }
};

struct Unpacker {
  std::string_view bytes;

  void operator()(Plain auto& value) {
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  }
  template <std::ranges::contiguous_range Values>
  void operator()(Values& values) {
    const std::string_view stored = take(size() * sizeof values[0]);
    values.resize(stored.size() / sizeof values[0]);
    stored.copy(reinterpret_cast<char*>(values.data()), stored.size());
  }
  void operator()(Strings& texts) {
    std::vector<std::uint32_t> sizes;
    (*this)(sizes);
    Unpacker joined{take(size())};
    texts.reserve(sizes.size(), joined.bytes.size());
    for (const std::uint32_t each : sizes) texts.push_back(joined.take(each));
  }
  void count(auto& parts) { parts.resize(size()); }
  void as_bytes(std::vector<Code>& codes) {
    const std::string_view narrow = take(size());
    reserve_to_fill(codes, narrow.size());
    append_each(codes, narrow.size(),
                [narrow](std::size_t row) { return std::uint8_t(narrow[row]); });
  }
  std::size_t size() {
    std::size_t value = 0;
    (*this)(value);
    return value;
  }
  std::string_view take(std::size_t size) {
    if (size > bytes.size()) throw InputError("a table was cut short between two processes");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  }
};

/// Packs or unpacks all but the places of the rows, so that the fields are listed once.
void transfer(auto& sheet, auto& field) {
  const auto fields = [&](auto&... each) { (field(each), ...); };
  auto& dialect = sheet.dialect;
  fields(sheet.source, sheet.basket_lines, sheet.header_is_stated, sheet.places.unit, sheet.hidden);
  fields(dialect.delimiter, dialect.line_end, dialect.byte_order_mark, dialect.sep_line,
         dialect.named_tsv, dialect.encoding, dialect.has_header);
  field.count(sheet.unread);
  for (auto& part : sheet.unread) field(part);
  for (auto* columns : {&sheet.columns, &sheet.index}) {
    field.count(*columns);
    for (auto& column : *columns) {
      fields(column.name, column.stored_as, column.texts, column.numbers, column.typed_numerals,
             column.declared_text);
      if (column.dictionary_size() <= byte_codes) {
        field.as_bytes(column.codes);
      } else {
        field(column.codes);
      }
    }
  }
}

// But for the names and the places of the rows. Memory that is never touched costs nothing.
std::size_t largest_size(const Sheet& sheet) {
  constexpr std::size_t for_names = 1024;
  std::size_t size = for_names;
  for (const SheetColumn& column : sheet.columns) {
    size += for_names + column.codes.size() * sizeof(Code) + column.texts.bytes().size() +
            column.dictionary_size() * sizeof(double);
  }
  return size;
}

}  // namespace

std::string packed(const Sheet& sheet) {
  Packer pack;
  pack.bytes.reserve(largest_size(sheet));
  transfer(sheet, pack);
  std::size_t previous = 0;
  for (Row row = 0; row < sheet.rows(); ++row) {
    const std::size_t line = sheet.places.line(row);
    if (line != previous + 1) {
      pack(std::size_t{row});
      pack(line);
    }
    previous = line;
  }
  return std::move(pack.bytes);
}

Sheet unpacked(std::string_view bytes) {
  Unpacker unpack{bytes};
  Sheet sheet;
  transfer(sheet, unpack);
  while (!unpack.bytes.empty()) {
    const auto row = static_cast<Row>(unpack.size());
    sheet.places.mark(row, unpack.size());
  }
  return sheet;
}

}  // namespace roughcut::python
