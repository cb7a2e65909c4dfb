#include "roughcut/table/bands.hpp"

#include "roughcut/table/folding.hpp"
#include "roughcut/table/numbers.hpp"

namespace roughcut {

std::optional<Band> parse_band(std::string_view text) {
  const bool excludes_high = text.ends_with(')') || text.ends_with('[');
  const bool excludes_low = text.starts_with('(') || text.starts_with(']');
  const bool bracketed =
      (text.starts_with('[') || excludes_low) && (excludes_high || text.ends_with(']'));
  if (bracketed) text = text.substr(1, text.size() - 2);
  for (const std::string_view joint : {"-", "\u2013", " to ", ","}) {
    const std::size_t at = text.find(joint);
    if (at == std::string_view::npos || (joint == "," && !bracketed)) continue;
    const auto low = parse_number(trimmed(text.substr(0, at)));
    const auto high = parse_number(trimmed(text.substr(at + joint.size())));
    if (low && high && (0 <= *low || joint == ",") && *low < *high)
      return Band{*low, *high, excludes_low, excludes_high};
  }
  return std::nullopt;
}

}  // namespace roughcut
