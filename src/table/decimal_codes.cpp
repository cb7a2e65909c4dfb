#include "roughcut/table/decimal_codes.hpp"

#include <algorithm>
#include <map>

#include "roughcut/table/numbers.hpp"

namespace roughcut {
namespace {

// What follows the mark, if the cell is only digits with at most one point or comma after the
// first. Three digits after a comma are thousands.
std::optional<std::string_view> decimals_of(std::string_view cell) {
  const std::size_t mark = cell.find_first_of(".,");
  if (cell.empty() || mark == 0 || cell.find_first_not_of("0123456789.,") != cell.npos ||
      mark != cell.find_last_of(".,"))
    return std::nullopt;
  if (mark == cell.npos) return std::string_view();
  const std::string_view decimals = cell.substr(mark + 1);
  return cell[mark] == ',' && decimals.size() > 2 ? std::nullopt : std::optional(decimals);
}

// Such as -1.5 or 2,500, which no code is.
bool is_other_number(std::string_view cell) {
  return parse_written_number(cell).has_value();
}

bool is_padded(std::string_view decimals) {
  return decimals.size() > 1 && decimals.ends_with('0');
}

bool is_shaped_as_diagnosis(std::string_view cell, std::string_view decimals) {
  return cell.substr(0, cell.find_first_of(".,")).size() == 3 && decimals.size() <= 2;
}

}  // namespace

bool ends_in_decimal_zero(std::string_view cell) {
  return cell.ends_with('0') && cell.find_first_of(".,") != std::string_view::npos;
}

Zeros zeros_of(std::span<const std::string_view> cells) {
  if (std::ranges::none_of(cells, ends_in_decimal_zero)) return Zeros::nothing;
  std::optional<std::size_t> length;
  bool lengths_differ = false;
  bool diagnoses = true;
  bool fraction = false;
  bool padded = false;
  bool bare = false;
  bool point_zero = false;
  for (const std::string_view cell : cells) {
    const auto decimals = decimals_of(cell);
    if (!decimals && is_other_number(cell)) return Zeros::nothing;
    if (!decimals) continue;
    lengths_differ |= length.value_or(decimals->size()) != decimals->size();
    length = decimals->size();
    diagnoses &= is_shaped_as_diagnosis(cell, *decimals);
    fraction |= decimals->find_first_not_of('0') != std::string_view::npos;
    padded |= is_padded(*decimals);
    bare |= decimals->empty();
    point_zero |= *decimals == "0";
  }
  if (!fraction || !(padded || (bare && point_zero))) return Zeros::nothing;
  if (lengths_differ) return Zeros::telling;
  return diagnoses ? Zeros::of_diagnoses : Zeros::nothing;
}

std::optional<std::pair<std::size_t, std::size_t>> find_twin_diagnoses(
    std::span<const std::string_view> cells) {
  if (std::ranges::none_of(cells, ends_in_decimal_zero)) return std::nullopt;
  std::map<std::string_view, std::size_t> padded;  // By the spelling with one zero less.
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const std::string_view text = cells[cell];
    const auto decimals = decimals_of(text);
    if (!decimals && is_other_number(text)) return std::nullopt;
    if (!decimals) continue;
    if (!is_shaped_as_diagnosis(text, *decimals)) return std::nullopt;
    if (is_padded(*decimals)) padded.emplace(text.substr(0, text.size() - 1), cell);
  }
  for (std::size_t cell = 0; !padded.empty() && cell < cells.size(); ++cell) {
    if (const auto twin = padded.find(cells[cell]); twin != padded.end())
      return std::pair(cell, twin->second);
  }
  return std::nullopt;
}

}  // namespace roughcut
