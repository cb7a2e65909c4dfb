#include "roughcut/table/ranks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace roughcut {
namespace {

// Half a key above an item's index, so that a pass of the sort moves eight bytes an item.
using Entry = std::uint64_t;
constexpr int half = 32;

void sort_by_upper_half(std::span<Entry> entries, std::vector<Entry>& scratch) {
  constexpr std::size_t fewest_for_radix = 256;
  if (entries.size() < fewest_for_radix) return std::sort(entries.begin(), entries.end());

  constexpr int digit_bits = 11;
  constexpr int passes = 3;
  const auto digit = [](Entry entry, int pass) {
    return entry >> (half + pass * digit_bits) & ((1U << digit_bits) - 1);
  };
  std::array<std::array<Code, 1U << digit_bits>, passes> places{};
  for (const Entry entry : entries) {
    for (int pass = 0; pass < passes; ++pass) ++places[pass][digit(entry, pass)];
  }
  if (scratch.size() < entries.size()) scratch.resize(entries.size());
  std::span<Entry> from = entries;
  std::span<Entry> to = std::span(scratch).first(entries.size());
  for (int pass = 0; pass < passes; ++pass) {
    auto& place = places[pass];
    if (place[digit(from[0], pass)] == from.size()) continue;
    std::exclusive_scan(place.begin(), place.end(), place.begin(), Code{0});
    for (const Entry entry : from) to[place[digit(entry, pass)]++] = entry;
    std::swap(from, to);
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

// `key(item, depth)` gives an item's key 32 bits at a time, and `ends(item, depth)` says that items
// which tie with it that far are equal. Ties wait on a stack, since a cell may be very long.
template <typename Key, typename Ends>
Ranks rank_items(std::size_t count, Key key, Ends ends) {
  struct Tie {
    std::span<Entry> entries;
    std::size_t depth;
  };
  std::vector<Entry> entries(count);
  std::iota(entries.begin(), entries.end(), 0);
  std::vector<Entry> scratch;
  std::vector<std::uint8_t> starts_value(count);
  std::vector<Tie> ties{{entries, 0}};
  while (!ties.empty()) {
    const auto [tied, depth] = ties.back();
    ties.pop_back();
    for (Entry& entry : tied) entry = Entry{key(Code(entry), depth)} << half | Code(entry);
    sort_by_upper_half(tied, scratch);
    for (std::size_t first = 0, end = 1; first < tied.size(); first = end++) {
      while (end < tied.size() && tied[end] >> half == tied[first] >> half) ++end;
      starts_value[&tied[first] - entries.data()] = 1;
      if (end - first > 1 && !ends(Code(tied[first]), depth))
        ties.push_back({tied.subspan(first, end - first), depth + 1});
    }
  }
  Ranks ranks{.of_item = std::vector<Code>(count)};
  for (std::size_t place = 0; place < count; ++place) {
    ranks.distinct += starts_value[place];
    ranks.of_item[Code(entries[place])] = ranks.distinct - 1;
  }
  return ranks;
}

}  // namespace

Ranks ranks_of(std::span<const double> numbers) {
  const auto key = [numbers](Code item, std::size_t depth) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    if (std::isnan(numbers[item])) return ~std::uint32_t{0};
    const auto bits = std::bit_cast<std::uint64_t>(numbers[item] + 0.0);  // -0 becomes 0.
    const std::uint64_t rising = (bits & sign) != 0 ? ~bits : bits | sign;
    return static_cast<std::uint32_t>(depth == 0 ? rising >> half : rising);
  };
  return rank_items(numbers.size(), key, [](Code, std::size_t depth) { return depth == 1; });
}

Ranks ranks_of(std::span<const std::string_view> texts) {
  // Three bytes, then how many are left up to four, so that a prefix comes first.
  constexpr std::size_t step = 3;
  const auto key = [texts](Code item, std::size_t depth) {
    const std::string_view rest = texts[item].substr(depth * step);
    std::uint32_t bytes = 0;
    for (std::size_t at = 0; at < step; ++at)
      bytes = bytes << 8 | (at < rest.size() ? std::uint8_t(rest[at]) : 0U);
    return bytes << 8 | static_cast<std::uint32_t>(std::min(rest.size(), step + 1));
  };
  const auto ends = [texts](Code item, std::size_t depth) {
    return texts[item].size() <= (depth + 1) * step;
  };
  return rank_items(texts.size(), key, ends);
}

}  // namespace roughcut
