#pragma once

#include <span>
#include <string>

#include "roughcut/rules/conditions.hpp"

namespace roughcut {

enum class Wording {
  compact,  ///< `a=1 & b=0`, for tables of rules.
  spoken,   ///< `a = 1 AND b = 0`, for people.
};

/// The empty text if there are no items.
std::string conditions_text(const Vocabulary& vocabulary, std::span<const Item> items,
                            Wording wording);
std::string conclusion_text(const Target::Conclusion& conclusion, Wording wording);

}  // namespace roughcut
