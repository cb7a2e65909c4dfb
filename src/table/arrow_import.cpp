#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <numeric>
#include <utility>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/memory.hpp"
#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/arrow_stream.hpp"
#include "roughcut/table/arrow_values.hpp"
#include "roughcut/table/baskets.hpp"
#include "roughcut/table/dictionary.hpp"
#include "roughcut/table/each_column.hpp"
#include "roughcut/table/limits.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut {
namespace {

template <typename Struct>
struct Owned {
  Struct value{};

  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (value.release != nullptr) value.release(&value);
  }
};

// A run of an array's values. `first` counts from the start of the buffers.
struct Slice {
  const ArrowArray* array;
  std::int64_t first;
  std::int64_t length;

  Slice(const ArrowArray& of, std::int64_t skipped, std::int64_t count)
      : array(&of), first(of.offset + skipped), length(count) {}

  template <typename Value>
  [[nodiscard]] const Value* buffer(std::int64_t index) const {
    return static_cast<const Value*>(array->buffers[index]);
  }
  [[nodiscard]] bool bit(std::int64_t index, std::int64_t at) const {
    return (buffer<std::uint8_t>(index)[at / 8] >> at % 8 & 1) != 0;
  }
  [[nodiscard]] bool is_null(std::int64_t at) const {
    return array->null_count != 0 && array->buffers[0] != nullptr && !bit(0, at);
  }
};
using Slices = std::vector<Slice>;

std::size_t total_length(const Slices& slices) {
  std::size_t length = 0;
  for (const Slice& slice : slices) length += slice.length;
  return length;
}

std::vector<Code> room_for(const Slices& slices) {
  std::vector<Code> codes;
  codes.reserve(total_length(slices));
  map_ahead(codes.data(), codes.capacity() * sizeof(Code));
  return codes;
}

// Small whole numbers can be their own codes, with no look-up. Nothing if any is large or negative.
template <typename Value>
std::optional<SheetColumn> read_small_numbers(const Slices& slices) {
  constexpr std::int64_t block = 4096;
  const auto limit =
      std::min<std::uint64_t>({total_length(slices), 1U << 16, Value(-1) / 2 + 1ULL});
  SheetColumn column{.stored_as = Kind::number};
  std::uint64_t bits = 0;
  for (const Slice& slice : slices) {
    for (std::int64_t first = slice.first; first < slice.first + slice.length; first += block) {
      const std::span values(slice.buffer<Value>(1) + first,
                             std::min(block, slice.first + slice.length - first));
      for (const Value value : values) bits |= value;
      if (bits >= limit) return std::nullopt;
      if (column.codes.empty()) column.codes = room_for(slices);
      column.codes.insert(column.codes.end(), values.begin(), values.end());
    }
  }
  column.numbers.resize(bits + 1);
  std::iota(column.numbers.begin(), column.numbers.end(), 0.0);
  return column;
}

std::optional<SheetColumn> read_small_numbers(std::string_view format, const Slices& slices) {
  if (std::ranges::any_of(slices, [](const Slice& slice) { return slice.array->null_count != 0; }))
    return std::nullopt;
  if (format == "c" || format == "C") return read_small_numbers<std::uint8_t>(slices);
  if (format == "s" || format == "S") return read_small_numbers<std::uint16_t>(slices);
  if (format == "i" || format == "I") return read_small_numbers<std::uint32_t>(slices);
  if (format == "l" || format == "L") return read_small_numbers<std::uint64_t>(slices);
  return std::nullopt;
}

template <typename Cell>
SheetColumn gather(const Slices& slices, Cell cell, Kind kind = Kind::text) {
  ColumnBuilder builder(room_for(slices));
  for (const Slice slice : slices) {
    for (std::int64_t at = slice.first; at < slice.first + slice.length; ++at)
      builder.add(slice.is_null(at) ? std::string_view() : cell(slice, at));
  }
  return std::move(builder).finish({}, kind);
}

template <typename Offset>
constexpr auto string_at = [](const Slice& slice, std::int64_t at) {
  const auto* offsets = slice.buffer<Offset>(1);
  return std::string_view(slice.buffer<char>(2) + offsets[at], offsets[at + 1] - offsets[at]);
};

// A view is a length, then either up to 12 bytes, or a prefix, a buffer's number and an offset.
constexpr auto view_at = [](const Slice& slice, std::int64_t at) {
  const std::int32_t* view = slice.buffer<std::int32_t>(1) + at * 4;
  return std::string_view(view[0] <= 12 ? reinterpret_cast<const char*>(view + 1)
                                        : slice.buffer<char>(2 + view[2]) + view[3],
                          view[0]);
};

SheetColumn read_array(const ArrowSchema& type, const Slices& slices, const std::string& place);

SheetColumn read_encoded(const ArrowSchema& type, const Slices& slices, const std::string& place) {
  const auto shares_buffers = [](const ArrowArray& a, const ArrowArray& b) {
    return a.offset == b.offset && a.length == b.length && a.n_buffers == b.n_buffers &&
           std::equal(a.buffers, a.buffers + a.n_buffers, b.buffers);
  };
  Slices dictionaries;
  std::vector<std::size_t> starts;
  std::size_t end = 0;
  for (const Slice& slice : slices) {
    const ArrowArray& dictionary = *slice.array->dictionary;
    if (dictionaries.empty() || !shares_buffers(dictionary, *dictionaries.back().array)) {
      dictionaries.emplace_back(dictionary, 0, dictionary.length);
      end += dictionary.length;
    }
    starts.push_back(end - dictionary.length);
  }
  SheetColumn column = read_array(*type.dictionary, dictionaries, place);
  const Code empty = column.add_empty_entry();
  const auto entries = std::exchange(column.codes, room_for(slices));
  column.codes.resize(total_length(slices));
  const auto decode = [&]<typename Index>(Index) {
    Code* code = column.codes.data();
    for (std::size_t part = 0; part < slices.size(); ++part) {
      const Slice slice = slices[part];
      for (std::int64_t at = slice.first; at < slice.first + slice.length; ++at) {
        const std::size_t entry = starts[part] + slice.buffer<Index>(1)[at];
        *code++ = slice.is_null(at) ? empty : entries.at(entry);
      }
    }
  };
  const std::size_t bytes = fixed_width_type(type.format).value().bytes;
  if (bytes == 1) decode(std::uint8_t{});
  if (bytes == 2) decode(std::uint16_t{});
  if (bytes == 4) decode(std::uint32_t{});
  if (bytes == 8) decode(std::uint64_t{});
  return column;
}

SheetColumn read_array(const ArrowSchema& type, const Slices& slices, const std::string& place) {
  const std::string_view format = type.format;
  if (type.dictionary != nullptr) return read_encoded(type, slices, place);
  if (format == "n") {
    SheetColumn empty{.texts = {""}, .codes = room_for(slices)};
    empty.codes.resize(total_length(slices));
    return empty;
  }
  if (format == "b") {
    const auto truth = [](const Slice& slice, std::int64_t at) {
      return slice.bit(1, at) ? std::string_view("true") : std::string_view("false");
    };
    return gather(slices, truth, Kind::boolean);
  }
  if (auto column = read_small_numbers(format, slices)) return std::move(*column);
  if (const auto fixed = fixed_width_type(format)) {
    SheetColumn column =
        gather(slices, [bytes = fixed->bytes](const Slice& slice, std::int64_t at) {
          return std::string_view(slice.buffer<char>(1) + at * bytes, bytes);
        });
    fixed->convert(column);
    return column;
  }
  SheetColumn column;
  if (format == "u" || format == "z") {
    column = gather(slices, string_at<std::int32_t>);
  } else if (format == "U" || format == "Z") {
    column = gather(slices, string_at<std::int64_t>);
  } else if (format == "vu" || format == "vz") {
    column = gather(slices, view_at);
  } else {
    throw InputError(fmt::format(
        "{} holds lists, records or another type that is not one value a cell (Arrow format '{}'); "
        "drop or flatten it. Lists are read as baskets if there is no other column",
        place, format));
  }
  for (Code code = 0; code < column.texts.size(); ++code)
    check_cell_size(column.texts[code].size(), [&] { return place; });
  if (format.ends_with('z') || format == "Z") spell_binary(column);
  return column;
}

bool is_list(std::string_view format) {
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

Sheet read_lists(const ArrowSchema& type, const Slices& slices, const std::string& place) {
  const std::string_view format = type.format;
  std::int64_t fixed_size = 0;
  if (format.size() > 2) std::from_chars(format.begin() + 3, format.end(), fixed_size);
  const auto offset = [&](const Slice& slice, std::int64_t at) -> std::int64_t {
    if (format == "+l") return slice.buffer<std::int32_t>(1)[at];
    return format == "+L" ? slice.buffer<std::int64_t>(1)[at] : at * fixed_size;
  };
  Slices runs;
  for (const Slice& slice : slices) {
    const std::int64_t first = offset(slice, slice.first);
    runs.emplace_back(*slice.array->children[0], first,
                      offset(slice, slice.first + slice.length) - first);
  }
  check_shape(place, 1, total_length(runs) + total_length(slices));
  SheetColumn items = read_array(*type.children[0], runs, place);
  const Code empty = items.add_empty_entry();
  const std::vector<Code> listed = std::exchange(items.codes, {});
  std::vector<Code> baskets;
  auto next = listed.begin();
  Code basket = 0;
  for (const Slice& slice : slices) {
    for (std::int64_t at = slice.first; at < slice.first + slice.length; ++at) {
      const std::int64_t size = offset(slice, at + 1) - offset(slice, at);
      if (size == 0 || slice.is_null(at)) {
        items.codes.push_back(empty);
      } else {
        items.codes.insert(items.codes.end(), next, next + size);
      }
      next += size;
      baskets.resize(items.codes.size(), basket++);
    }
  }
  return make_basket_lines(std::move(items), std::move(baskets));
}

}  // namespace

Sheet sheet_from_arrow(ArrowArrayStream& stream, std::string source, Job& job) {
  Owned<ArrowArrayStream> owned;
  owned.value = std::exchange(stream, {});
  ArrowArrayStream* const reader = &owned.value;
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* const reason = reader->get_last_error(reader);
    throw InputError(
        fmt::format("{} cannot be read: {}", source, reason ? reason : "no reason given"));
  };
  Owned<ArrowSchema> schema;
  check(reader->get_schema(reader, &schema.value));
  const bool is_table = std::string_view(schema.value.format) == "+s";
  std::vector<const ArrowSchema*> types{&schema.value};
  if (is_table)
    types.assign(schema.value.children, schema.value.children + schema.value.n_children);

  std::deque<Owned<ArrowArray>> batches;
  std::vector<Slices> columns(types.size());
  std::size_t rows = 0;
  while (true) {
    ArrowArray& batch = batches.emplace_back().value;
    check(reader->get_next(reader, &batch));
    if (batch.release == nullptr) break;
    job.check();
    rows += batch.length;
    for (std::size_t index = 0; index < types.size() && batch.length > 0; ++index) {
      columns[index].emplace_back(is_table ? *batch.children[index] : batch,
                                  is_table ? batch.offset : 0, batch.length);
    }
  }
  check_shape(source, types.size(), rows);
  job.require_memory(types.size() * rows * sizeof(Code));

  const auto name = [&](std::size_t index) { return types[index]->name ? types[index]->name : ""; };
  const auto place = [&](std::size_t index) {
    return source + ": column " + in_quotes(name(index));
  };
  Sheet sheet;
  if (types.size() == 1 && is_list(types[0]->format)) {
    sheet = read_lists(*types[0], columns[0], place(0));
  } else {
    sheet.columns.resize(types.size());
    for_each_column(types.size(), rows, job, [&](std::size_t index) {
      sheet.columns[index] = read_array(*types[index], columns[index], place(index));
      sheet.columns[index].name = name(index);
    });
  }
  sheet.source = std::move(source);
  settle_names(sheet);
  return sheet;
}

}  // namespace roughcut
