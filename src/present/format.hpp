#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "roughcut/job/fraction.hpp"

namespace roughcut {

enum class Format { text, csv, json };

/// Takes output that is too long to hold, a piece at a time.
using Write = std::function<void(std::string_view)>;

/// `1,234,567`
std::string grouped(Count number);
/// `1 rule`, `1,200 rules`; `plural` where adding an s will not do.
std::string counted(Count number, std::string_view noun, std::string_view plural = {});
/// `90.9%`. It shows 100% and 0% only for all and none.
std::string percent(double share);

/// `a, b and c`, or `a, b, c and 47 more` where `total` is more than `most`.
std::string listed(std::span<const std::string> names, std::size_t most, std::size_t total = 0);

/// The text made safe for a terminal and broken into lines, those after the first with `indent`.
std::string paragraph(std::string_view text, std::string_view indent = "");

}  // namespace roughcut
