#pragma once

#include <optional>
#include <string_view>

#include "roughcut/table/folding.hpp"

namespace roughcut {

/// Reads a cell where true or false is expected, however a program or a person wrote it.
inline std::optional<bool> parse_truth(std::string_view text) {
  for (const std::string_view word : {"true", "t", "yes", "y", "1", "1.0", "1,0"}) {
    if (spells(text, word)) return true;
  }
  for (const std::string_view word : {"false", "f", "no", "n", "0", "0.0", "0,0"}) {
    if (spells(text, word)) return false;
  }
  return std::nullopt;
}

/// Of a target's two labels, this one is the event. Alone, `t` could be any initial.
inline bool says_yes(std::string_view label) {
  return label == "1" || spells(label, "yes") || spells(label, "true") || spells(label, "y");
}

}  // namespace roughcut
