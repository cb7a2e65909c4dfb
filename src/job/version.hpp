#pragma once

#include <string_view>

namespace roughcut {

std::string_view version();

}  // namespace roughcut
