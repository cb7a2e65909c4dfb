#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>

/// Codes that look like decimal numbers. As diagnoses, 250.1 and 250.10 differ, and as versions
/// so do 1.1 and 1.10; as measurements, each pair is one number. Cells are trimmed.
namespace roughcut {

/// Whether zeros at the end of a cell could mean something. They cannot where the numbers are
/// written as a program writes them: all to the same decimals, or each at its shortest, with or
/// without `.0`.
bool has_telling_zeros(std::span<const std::string_view> cells);

/// Two cells such as 250.1 and 250.10, if every number has the shape of an ICD-9 diagnosis: three
/// digits, and up to two decimals.
std::optional<std::pair<std::size_t, std::size_t>> find_twin_diagnoses(
    std::span<const std::string_view> cells);

}  // namespace roughcut
