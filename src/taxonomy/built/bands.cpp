#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <span>

#include "roughcut/table/bands.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/built/outline.hpp"

namespace roughcut {
namespace {

struct CodedBand : Band {
  Code code = 0;
};

// Scores and phone numbers are written alike, but they overlap or lie far apart.
bool form_a_scale(std::span<const CodedBand> bands) {
  std::size_t touching = 0;
  for (std::size_t at = 1; at < bands.size(); ++at) {
    const double gap = bands[at].low - bands[at - 1].high;
    if (gap < 0) return false;
    touching += gap <= 1 ? 1 : 0;
  }
  return 2 * touching >= bands.size();
}

void join_bands(std::span<const CodedBand> bands, std::uint32_t parent, Outline& outline) {
  if (bands.size() == 1) {
    outline.draft.above[bands[0].code] = parent;
    return;
  }
  const std::uint32_t node = outline.open(parent, bands.size(), [&] {
    return std::pair(
        fmt::format("{} to {}{}", format_number(bands.front().low),
                    bands.back().excludes_high ? "<" : "", format_number(bands.back().high)),
        Extent{});
  });
  const std::size_t half = std::bit_ceil(bands.size()) / 2;
  join_bands(bands.first(half), node, outline);
  join_bands(bands.subspan(half), node, outline);
}

// Empty if they form none.
std::vector<CodedBand> scale_of(const Column& column) {
  if (column.kind != Kind::text) return {};
  const Code present = column.present_values();
  std::vector<CodedBand> bands;
  for (Code code = 0; code < present; ++code) {
    if (const auto band = parse_band(column.texts[code])) bands.push_back({*band, code});
  }
  std::ranges::sort(bands, {}, &Band::low);
  if (bands.size() < 3 || 2 * bands.size() < present || !form_a_scale(bands)) return {};
  return bands;
}

}  // namespace

bool holds_bands(const Column& column) {
  return !scale_of(column).empty();
}

bool outline_bands(const Column& column, Outline& outline) {
  const std::vector<CodedBand> bands = scale_of(column);
  if (!bands.empty()) join_bands(bands, 0, outline);
  return !bands.empty();
}

}  // namespace roughcut
