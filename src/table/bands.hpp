#pragma once

#include <optional>
#include <string_view>

namespace roughcut {

/// A label that stands for a range of numbers: `[10-20)`, `[10, 20[`, `30-39`, `26 to 30`.
struct Band {
  double low = 0;
  double high = 0;
  bool excludes_low = false;
  bool excludes_high = false;
};

std::optional<Band> parse_band(std::string_view text);

}  // namespace roughcut
