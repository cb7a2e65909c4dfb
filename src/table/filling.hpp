#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "roughcut/job/memory.hpp"

/// Filling a vector with an entry for each row, where mapping the memory and zeroing it would
/// otherwise cost more than the entries.
namespace roughcut {

template <typename Value>
void reserve_to_fill(std::vector<Value>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  values.reserve(count);
  map_ahead(values.data(), count * sizeof(Value));
}

/// Appends `value_at(0)` and so on. It grows by a chunk at a time, which stays in the cache
/// between being zeroed and being filled.
template <typename Value, typename ValueAt>
void append_each(std::vector<Value>& values, std::size_t count, ValueAt value_at) {
  constexpr std::size_t chunk = 2048;
  for (std::size_t first = 0; first < count; first += chunk) {
    const std::size_t size = std::min(chunk, count - first);
    values.resize(values.size() + size);
    Value* const __restrict to = values.data() + values.size() - size;
    for (std::size_t at = 0; at < size; ++at) to[at] = value_at(first + at);
  }
}

}  // namespace roughcut
