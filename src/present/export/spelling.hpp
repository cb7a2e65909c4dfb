#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// Rewrites text for a quoted literal. `escape` is offered each character, with whether it is a
/// control character that must not be written as it is, and returns nothing to keep it.
std::string respelled(std::string_view text,
                      const std::function<std::optional<std::string>(char32_t, bool)>& escape);

/// The numbers among the spellings of a missing cell, such as -999.
std::vector<double> missing_numbers(const std::vector<std::string>& missing);

/// A finite number with a point and perhaps an exponent, `2.0` or `1.0e-09`, that reads back
/// exactly.
std::string float_text(double number);

}  // namespace roughcut
