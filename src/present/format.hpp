#pragma once

#include <functional>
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

}  // namespace roughcut
