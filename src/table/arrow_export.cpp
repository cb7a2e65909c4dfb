#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <ranges>
#include <utility>

#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/arrow_stream.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/filling.hpp"
#include "roughcut/table/typed_cells.hpp"

namespace roughcut {
namespace {

// An array and its type. Each exported struct shares ownership of its field, since a consumer may
// move a child out and release the parent first.
struct Field {
  std::string name;
  const char* format = "+s";
  std::size_t length = 0;
  std::size_t nulls = 0;
  std::vector<std::vector<std::uint64_t>> buffers{1};  // The first says which values are valid.
  std::vector<std::shared_ptr<const Field>> children;

  template <typename Value>
  Value* add_buffer(std::size_t count) {
    const std::size_t words = count * sizeof(Value) / 8 + 1;
    reserve_to_fill(buffers.emplace_back(), words);
    buffers.back().resize(words);
    return reinterpret_cast<Value*>(buffers.back().data());
  }
};
using SharedField = std::shared_ptr<const Field>;

template <typename Test>
std::vector<std::uint64_t> bits(std::span<const Code> codes, Test test) {
  std::vector<std::uint64_t> words(codes.size() / 64 + 1);
  for (std::size_t first = 0; first < codes.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t row = first; row < std::min(first + 64, codes.size()); ++row)
      word |= std::uint64_t{test(codes[row])} << row % 64;
    words[first / 64] = word;
  }
  return words;
}

template <typename Offset>
void add_strings(Field& field, const Strings& texts, std::span<const Code> codes,
                 std::size_t size) {
  field.format = sizeof(Offset) == 4 ? "u" : "U";
  auto* offsets = field.add_buffer<Offset>(codes.size() + 1);
  char* const bytes = field.add_buffer<char>(size);
  for (const Code code : codes) {
    const std::string_view text = texts[code];
    std::memcpy(bytes + *offsets, text.data(), text.size());
    offsets[1] = offsets[0] + static_cast<Offset>(text.size());
    ++offsets;
  }
}

SharedField make_field(const SheetColumn& column, std::span<const Code> codes,
                       const Dialect& dialect) {
  Field field{.name = column.name, .length = codes.size()};
  const TypedCells cells = typed_cells(column, dialect);
  const auto is_null = [&](Code code) {
    return cells.type == CellType::text ? column.texts[code].empty()
                                        : std::isnan(cells.values[code]);
  };
  const auto entries = std::views::iota(Code{0}, static_cast<Code>(column.dictionary_size()));
  if (std::ranges::any_of(entries, is_null)) {
    field.buffers[0] = bits(codes, [&](Code code) {
      field.nulls += is_null(code) ? 1 : 0;
      return !is_null(code);
    });
  }
  const auto add_values = [&]<typename Value>(const char* format, Value, auto convert) {
    field.format = format;
    auto* values = field.add_buffer<Value>(codes.size());
    for (const Code code : codes)
      *values++ =
          std::isnan(cells.values[code]) ? 0 : static_cast<Value>(convert(cells.values[code]));
  };
  switch (cells.type) {
    case CellType::whole:
      add_values("l", std::int64_t{}, std::identity());
      break;
    case CellType::real:
      add_values("g", double{}, std::identity());
      break;
    case CellType::day:
      add_values("tdD", std::int32_t{}, [](double seconds) { return seconds / seconds_per_day; });
      break;
    case CellType::moment:
      add_values("tsu:", std::int64_t{}, [](double seconds) {
        const double whole = std::floor(seconds);
        return std::llround(whole) * 1'000'000 + std::llround((seconds - whole) * 1e6);
      });
      break;
    case CellType::boolean:
      field.format = "b";
      field.buffers.push_back(bits(codes, [&](Code code) { return cells.values[code] == 1; }));
      break;
    case CellType::text:
      std::size_t size = 0;
      for (const Code code : codes) size += column.texts[code].size();
      size <= std::numeric_limits<std::int32_t>::max()
          ? add_strings<std::int32_t>(field, column.texts, codes, size)
          : add_strings<std::int64_t>(field, column.texts, codes, size);
  }
  return std::make_shared<Field>(std::move(field));
}

SharedField make_lists(const Sheet& sheet) {
  const SheetColumn& items = sheet.columns[1];
  const std::vector<Row> starts = basket_starts(sheet);
  Field lists{.name = "items", .format = "+l", .length = starts.size() - 1};
  auto* const offsets = lists.add_buffer<std::int32_t>(starts.size());
  std::vector<Code> codes;
  for (std::size_t basket = 0; basket < lists.length; ++basket) {
    for (Row row = starts[basket]; row < starts[basket + 1]; ++row) {
      if (!items.text(items.codes[row]).empty()) codes.push_back(items.codes[row]);
    }
    offsets[basket + 1] = static_cast<std::int32_t>(codes.size());
  }
  lists.children.push_back(make_field(items, codes, sheet.dialect));
  return std::make_shared<Field>(std::move(lists));
}

template <typename Struct>
struct Exported {
  SharedField field;
  std::vector<Struct> children;
  std::vector<Struct*> child_pointers;
  std::vector<const void*> buffers;
};

template <typename Struct>
void export_field(const SharedField& field, Struct& out) {
  auto* const owner = new Exported<Struct>{field, std::vector<Struct>(field->children.size())};
  for (std::size_t index = 0; index < field->children.size(); ++index) {
    export_field(field->children[index], owner->children[index]);
    owner->child_pointers.push_back(&owner->children[index]);
  }
  if constexpr (std::is_same_v<Struct, ArrowSchema>) {
    out = {.format = field->format, .name = field->name.c_str(), .flags = ARROW_FLAG_NULLABLE};
  } else {
    for (const auto& buffer : field->buffers) owner->buffers.push_back(buffer.data());
    out = {.length = static_cast<std::int64_t>(field->length),
           .null_count = static_cast<std::int64_t>(field->nulls),
           .n_buffers = std::ssize(owner->buffers),
           .buffers = owner->buffers.data()};
  }
  out.n_children = std::ssize(owner->children);
  out.children = owner->child_pointers.data();
  out.private_data = owner;
  out.release = [](Struct* self) {
    const std::unique_ptr<Exported<Struct>> data(
        static_cast<Exported<Struct>*>(self->private_data));
    for (Struct& child : data->children) {
      if (child.release != nullptr) child.release(&child);
    }
    self->release = nullptr;
  };
}

struct OneBatch {
  SharedField table;
  bool taken = false;

  static OneBatch& of(ArrowArrayStream* stream) {
    return *static_cast<OneBatch*>(stream->private_data);
  }
};

}  // namespace

void sheet_to_arrow(const Sheet& sheet, ArrowArrayStream& stream, Job& job) {
  job.require_memory(sheet.columns.size() * sheet.rows() * sizeof(double));
  Field table{.length = sheet.rows()};
  if (sheet.basket_lines) {
    table.children.push_back(make_lists(sheet));
    table.length = table.children[0]->length;
  } else {
    table.children.resize(sheet.columns.size());
    for_each_column(sheet.columns.size(), sheet.rows(), job, [&](std::size_t index) {
      const SheetColumn& column = sheet.columns[index];
      table.children[index] = make_field(column, column.codes, sheet.dialect);
    });
  }
  stream.private_data = new OneBatch{std::make_shared<Field>(std::move(table))};
  stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
    export_field(OneBatch::of(self).table, *out);
    return 0;
  };
  stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
    *out = {};
    if (!std::exchange(OneBatch::of(self).taken, true))
      export_field(OneBatch::of(self).table, *out);
    return 0;
  };
  stream.get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; };
  stream.release = [](ArrowArrayStream* self) {
    delete &OneBatch::of(self);
    self->release = nullptr;
  };
}

}  // namespace roughcut
