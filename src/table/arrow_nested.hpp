#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "roughcut/table/arrow_column.hpp"

/// Arrow's lists, records and maps.
namespace roughcut {

inline bool is_list(std::string_view format) {
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

inline bool is_nested(std::string_view format) {
  return is_list(format) || format == "+s" || format == "+m";
}

/// Where, in its child array, the list at that place in the slice starts.
std::int64_t list_start(std::string_view format, const Slice& slice, std::size_t at);

/// A column whose cells are the values in JSON's notation, so that equal ones are one value.
SheetColumn nested_as_text(const ArrowSchema& type, const Slices& slices, const std::string& place);

}  // namespace roughcut
