#pragma once

#include <cstddef>
#include <cstdint>

#include "roughcut/job/errors.hpp"

/// The largest input that is read. docs/files.md states the same figures.
namespace roughcut::limits {

constexpr std::size_t columns = 100'000;
constexpr std::size_t rows = 2'000'000'000;
constexpr std::size_t basket_items = 1'000'000;  ///< On one line.
constexpr std::size_t cell_bytes = std::size_t{1} << 20;
constexpr std::size_t taxonomy_depth = 100;
constexpr std::size_t json_depth = 64;
/// Sums of weights stay exact as doubles.
constexpr std::int64_t total_weight = std::int64_t{1} << 53;
/// What a compressed file may unpack to.
constexpr std::size_t unpacked_bytes = std::size_t{16} << 30;
/// Beyond `always_unpacked_bytes`, how many times its own size.
constexpr std::size_t packing_ratio = 500;
constexpr std::size_t always_unpacked_bytes = std::size_t{128} << 20;

}  // namespace roughcut::limits

namespace roughcut {

/// Throws InputError for a cell past the limit. `place()` says where it is.
template <typename Place>
void check_cell_size(std::size_t bytes, Place place) {
  if (bytes > limits::cell_bytes)
    throw InputError(place() + ": a cell is larger than the limit of 1 MiB; shorten or drop it");
}

}  // namespace roughcut
