#pragma once

#include <string>
#include <string_view>

#include "roughcut/files/row_writer.hpp"

/// Weka's attribute-relation file format.
namespace roughcut {

/// Whether the first line that is no comment starts with `@relation`.
bool looks_like_arff(std::string_view text);

/// Reads dense and sparse rows. Cells are then read as those of a CSV file are.
Sheet parse_arff(std::string_view text, const std::string& source, Job& job);

/// A column of numbers is written as numeric, and any other as nominal.
void write_arff(const Sheet& sheet, const ByteSink& sink, Job& job);

}  // namespace roughcut
