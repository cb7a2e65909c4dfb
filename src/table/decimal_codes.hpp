#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

/// Codes that look like decimal numbers. As diagnoses, 250.1 and 250.10 differ, and as versions
/// so do 1.1 and 1.10; as measurements, each pair is one number. Cells are trimmed.
namespace roughcut {

/// As 250.10 and 2.0 do, but not 250.
bool ends_in_decimal_zero(std::string_view cell);

/// What the zeros that end some cells' decimals could mean.
enum class Zeros {
  nothing,       ///< There are none, or only those of a number format: `.0`, or fixed decimals.
  of_diagnoses,  ///< Fixed decimals, but every cell also has the shape of an ICD-9 diagnosis.
  telling,       ///< No program writes numbers so.
};

Zeros zeros_of(std::span<const std::string_view> cells);

/// Two cells such as 250.1 and 250.10, if every number has the shape of an ICD-9 diagnosis: three
/// digits, and up to two decimals.
std::optional<std::pair<std::size_t, std::size_t>> find_twin_diagnoses(
    std::span<const std::string_view> cells);

}  // namespace roughcut
