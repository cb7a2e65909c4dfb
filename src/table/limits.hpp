#pragma once

#include <cstddef>
#include <cstdint>

/// The largest input that is read. docs/files.md states the same figures.
namespace roughcut::limits {

constexpr std::size_t columns = 100'000;
constexpr std::size_t rows = 2'000'000'000;
constexpr std::size_t cell_bytes = std::size_t{1} << 20;
constexpr std::size_t taxonomy_depth = 100;
constexpr std::size_t json_depth = 64;
/// Sums of weights stay exact as doubles.
constexpr std::int64_t total_weight = std::int64_t{1} << 53;
/// What a compressed file may unpack to.
constexpr std::size_t unpacked_bytes = std::size_t{16} << 30;

}  // namespace roughcut::limits
