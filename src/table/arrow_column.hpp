#pragma once

#include <string>
#include <vector>

#include "roughcut/table/arrow_abi.hpp"
#include "roughcut/table/sheet.hpp"

namespace roughcut {

/// A run of an Arrow array's values.
struct Slice {
  const ArrowArray* array;
  std::size_t first;  ///< From the start of the buffers.
  std::size_t length;

  Slice(const ArrowArray& of, std::size_t skipped, std::size_t count)
      : array(&of), first(of.offset + skipped), length(count) {}

  template <typename Value>
  [[nodiscard]] const Value* buffer(std::size_t index) const {
    return static_cast<const Value*>(array->buffers[index]);
  }
  [[nodiscard]] bool bit(std::size_t index, std::size_t at) const {
    return (buffer<std::uint8_t>(index)[(first + at) / 8] >> (first + at) % 8 & 1) != 0;
  }
  [[nodiscard]] bool has_nulls() const {
    return array->null_count != 0 && array->buffers[0] != nullptr;
  }
  [[nodiscard]] bool is_null(std::size_t at) const { return has_nulls() && !bit(0, at); }
};
/// None is empty, since an empty array need have no buffers.
using Slices = std::vector<Slice>;

std::size_t total_length(const Slices& slices);

/// The values, one after another, as a column without a name. Throws InputError, which starts with
/// `place`, for a type that is no cell.
SheetColumn column_from_arrow(const ArrowSchema& type, const Slices& slices,
                              const std::string& place);

}  // namespace roughcut
