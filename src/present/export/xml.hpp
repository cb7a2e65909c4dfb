#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace roughcut::xml {

/// An element, as its lines.
using Lines = std::vector<std::string>;

/// ` name="text"`. Throws InputError for a character that XML cannot hold.
std::string attribute(std::string_view name, std::string_view text);

Lines element(std::string_view name, const std::string& attributes,
              const std::vector<Lines>& children = {});

}  // namespace roughcut::xml
