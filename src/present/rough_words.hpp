#pragma once

#include <span>
#include <string>
#include <vector>

#include "roughcut/rough/column_sets.hpp"
#include "roughcut/taxonomy/cuts.hpp"

namespace roughcut {

/// `a, b`, or `none`.
std::string column_list(std::span<const std::string> names, const Columns& columns,
                        std::string_view none = "no columns", std::string_view separator = ", ");
/// `["a","b"]`
std::string column_array(std::span<const std::string> names, const Columns& columns);
/// `{"age":[30,45]}`
std::string cuts_object(std::span<const ColumnCuts> cuts);

}  // namespace roughcut
