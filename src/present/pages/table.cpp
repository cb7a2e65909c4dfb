#include "roughcut/present/pages/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "roughcut/present/format.hpp"

namespace roughcut::page {
namespace {

constexpr std::size_t most_blocks = 50;
constexpr std::size_t longest_text = 1000;
constexpr std::size_t markup_per_cell = 110;

// Clips the text, and returns at least the bytes that it takes when escaped and marked up.
std::size_t fit(std::string& text) {
  text = clipped(text, longest_text);
  const auto is_escaped = [](char c) {
    return std::string_view("&<>\"'").find(c) != std::string::npos;
  };
  return 20 + text.size() + 5 * std::ranges::count_if(text, is_escaped);
}

Json cell_json(const Cell& cell) {
  const Json bar = cell.bar ? Json(fmt::format("{:.1f}%", 100 * *cell.bar)) : Json();
  // JSON has no infinity, which some measures reach.
  const Json key = cell.key ? Json(std::clamp(*cell.key, -1e300, 1e300)) : Json();
  return {{"text", cell.text}, {"key", key}, {"has_key", cell.key.has_value()}, {"bar", bar}};
}

}  // namespace

Cell count_cell(Count count) {
  return {grouped(count), double(count)};
}

Cell share_cell(std::optional<double> share) {
  // Rounded, so that 29 of 100 is not a hair below 29.
  return share ? Cell{percent(*share), std::round(1e11 * *share) / 1e9} : Cell{"–"};
}

Cell bar_cell(double share) {
  Cell cell = share_cell(share);
  cell.bar = share;
  return cell;
}

Cell number_cell(std::optional<double> number) {
  if (!number || std::isnan(*number)) return {"–"};
  if (std::isinf(*number)) return {"∞", number};
  const double size = std::abs(*number);
  if (size >= 1000) return {fmt::format("{:.0f}", *number), number};
  return {size >= 1 ? fmt::format("{:.2f}", *number) : fmt::format("{:#.3g}", *number), number};
}

bool Table::add(Line line) {
  Phrase& phrase = line.phrase;
  if (phrase.blocks.size() > most_blocks) {
    const auto more = static_cast<Count>(phrase.blocks.size() - most_blocks);
    phrase.blocks.resize(most_blocks);
    phrase.blocks.push_back({counted(more, "more block")});
  }
  // The conclusion is also written in the list to filter by.
  std::size_t bytes = markup_per_cell + 2 * fit(phrase.conclusion) + fit(phrase.note);
  for (std::string& condition : phrase.conditions) bytes += fit(condition);
  for (auto& block : phrase.blocks) {
    for (std::string& condition : block) bytes += 2 * fit(condition);
  }
  for (Cell& cell : line.cells) bytes += markup_per_cell + fit(cell.text);
  if (bytes > bytes_left) return false;
  bytes_left -= bytes;
  lines.push_back(std::move(line));
  return true;
}

void to_json(Json& json, const Table& table) {
  std::set<std::string> conclusions;
  for (const Line& line : table.lines) conclusions.insert(line.phrase.conclusion);
  conclusions.erase("");
  Json lines = Json::array();
  for (const auto& [phrase, cells] : table.lines) {
    Json cells_json = Json::array();
    for (const Cell& cell : cells) cells_json.push_back(cell_json(cell));
    lines.push_back({{"conditions", phrase.conditions},
                     {"conclusion", phrase.conclusion},
                     {"blocks", phrase.blocks},
                     {"note", phrase.note},
                     {"number", phrase.number},
                     {"cells", std::move(cells_json)}});
  }
  json = {{"headings", table.headings},
          {"lines", std::move(lines)},
          {"interactive", table.interactive},
          {"conclusions", conclusions},
          {"least_filters", table.least_filters}};
}

Table ranking(std::vector<std::string> headings, std::span<const std::string> names,
              std::span<const double> shares) {
  constexpr std::size_t most = 10;
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t at) { return !(shares[at] > 0); });
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t at) { return shares[at]; });
  Table table{std::move(headings)};
  for (std::size_t rank = 0; rank < std::min(most, order.size()); ++rank) {
    table.add({{{clipped(names[order[rank]])}}, {bar_cell(shares[order[rank]])}});
  }
  if (order.size() > most) {
    table.add({{.note = fmt::format("and {} more", grouped(Count(order.size() - most)))}, {{}}});
  }
  return table;
}

}  // namespace roughcut::page
