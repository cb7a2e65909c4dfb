#include "roughcut/files/plain_rows.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "roughcut/table/folding.hpp"
#include "roughcut/table/limits.hpp"

namespace roughcut {
namespace {

using Bits = std::uint64_t;  // One for each byte of a stretch of text.
constexpr std::size_t stretch = 64;

// The baseline instruction set is enough, since listing the cells takes longer than this.
Bits where(const char* bytes, char wanted) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint8_t, stretch> lanes;
  const auto each = hn::Set(lanes, static_cast<std::uint8_t>(wanted));
  Bits bits = 0;
  HWY_UNROLL(4)
  for (std::size_t at = 0; at < stretch; at += hn::Lanes(lanes)) {
    const auto part = hn::LoadU(lanes, reinterpret_cast<const std::uint8_t*>(bytes) + at);
    bits |= hn::BitsFromMask(lanes, hn::Eq(part, each)) << at;
  }
  return bits;
}

Bits running_parity(Bits bits) {
  for (std::size_t step = 1; step < stretch; step *= 2) bits ^= bits << step;
  return bits;
}

// The bytes that come just after the marked ones. `carry` passes the last on to the next stretch.
Bits following(Bits bits, Bits& carry) {
  return bits << 1 | std::exchange(carry, bits >> (stretch - 1));
}

// It may also say so of a line that only starts with a cell of spaces.
bool may_be_blank(std::string_view line, char delimiter) {
  while (line.starts_with(delimiter)) line.remove_prefix(1);
  if (!line.empty() && static_cast<signed char>(line[0]) > ' ') return false;
  line = trimmed(line.substr(0, line.find(delimiter)));
  return line.empty();
}

}  // namespace

std::optional<PlainRows> PlainRows::split(std::string_view text, char delimiter) {
  if (delimiter == ' ' || text.size() > limits::cell_bytes || !text.ends_with('\n')) return {};
  PlainRows rows;
  rows.text_ = text.data();
  std::vector<Bits> cell_ends((text.size() + stretch - 1) / stretch);
  std::size_t cells = 0;
  std::array<char, stretch> last{};
  text.substr((cell_ends.size() - 1) * stretch).copy(last.data(), stretch);
  const bool has_quotes = text.find('"') != text.npos;
  const bool has_returns = text.find('\r') != text.npos;
  Bits in_quotes = 0;
  Bits end_carry = 1;
  Bits close_carry = 0;
  Bits return_carry = 0;
  for (std::size_t index = 0; index < cell_ends.size(); ++index) {
    const char* const bytes = index + 1 < cell_ends.size() ? &text[index * stretch] : last.data();
    const Bits feeds = where(bytes, '\n');
    const Bits returns = has_returns ? where(bytes, '\r') : 0;
    Bits ends = where(bytes, delimiter) | feeds;
    Bits faults = following(returns, return_carry) & ~feeds;
    if (has_quotes) {
      const Bits quotes = where(bytes, '"');
      in_quotes = running_parity(quotes) ^ (0 - (in_quotes >> (stretch - 1)));
      ends &= ~in_quotes;
      const Bits opening = quotes & in_quotes;
      const Bits after_closing = following(quotes & ~in_quotes, close_carry);
      faults |= (feeds & in_quotes) | (opening & ~(following(ends, end_carry) | after_closing)) |
                (after_closing & ~(ends | returns | opening));
      rows.has_doubled_quotes_ |= (opening & after_closing) != 0;
    }
    if (faults != 0) return {};
    for (Bits left = feeds; left != 0; left &= left - 1)
      rows.row_ends_.push_back(cells + hwy::PopCount(ends & (left ^ (left - 1))));
    cells += hwy::PopCount(ends);
    cell_ends[index] = ends;
  }

  rows.starts_.resize(cells + 1);
  std::uint32_t* start = rows.starts_.data() + 1;
  for (std::size_t index = 0; index < cell_ends.size(); ++index) {
    for (Bits left = cell_ends[index]; left != 0; left &= left - 1)
      *start++ = index * stretch + std::countr_zero(left) + 1;
  }
  std::size_t first = 0;
  for (const std::uint32_t end : rows.row_ends_) {
    if (may_be_blank(text.substr(first, rows.starts_[end] - first), delimiter)) return {};
    first = rows.starts_[end];
  }
  return rows;
}

std::optional<std::size_t> PlainRows::columns() const {
  for (std::size_t row = 1; row < rows(); ++row) {
    if (row_ends_[row] - row_ends_[row - 1] != row_ends_[0]) return std::nullopt;
  }
  return row_ends_[0];
}

std::string_view PlainRows::cleaned(std::string_view raw, std::string& scratch) const {
  if (raw.back() == '\r') raw.remove_suffix(1);
  if (!raw.starts_with('"')) return trimmed(raw);
  raw = {raw.data() + 1, raw.size() - 2};
  if (!has_doubled_quotes_ || raw.find('"') == raw.npos) return trimmed(raw);
  scratch.clear();
  for (std::size_t at = 0; at < raw.size(); at += raw[at] == '"' ? 2 : 1) scratch += raw[at];
  return trimmed(scratch);
}

}  // namespace roughcut
