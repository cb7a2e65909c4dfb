#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "roughcut/present/audit_lines.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/present/pages.hpp"
#include "roughcut/present/pages/audit_parts.hpp"
#include "roughcut/present/pages/chart.hpp"
#include "roughcut/present/pages/effects_parts.hpp"
#include "roughcut/present/pages/table.hpp"
#include "roughcut/present/privacy_text.hpp"

namespace roughcut {
namespace {

using namespace page;

double share_of_cells(Count part, Count whole) {
  return double(part) / double(std::max<Count>(whole, 1));
}

std::string joined(const std::vector<std::string>& names) {
  return clipped(fmt::to_string(fmt::join(names, ", ")), 20'000);
}

page::Table loss_table(const HideResult& result) {
  page::Table table{.headings = {"Column", "Loss", "Unchanged", "Generalized",
                                 result.after.baskets ? "Dropped" : "Hidden"},
                    .interactive = result.columns.size() > 60,
                    .bytes_left = 800'000};
  double largest = 1;
  for (const ColumnOutcome& column : result.columns) largest = std::max(largest, column.loss);
  for (const ColumnOutcome& column : result.columns) {
    Phrase name{{clipped(column.name)}};
    if (column.importance == 0) {
      name.note = "No part of the loss";
    } else if (column.identifier) {
      name.note = "Its values could name someone, so only labels that cover k of them are released";
    } else if (column.as_means) {
      name.note = "Released as group means; the loss is the share of its variance";
    } else if (column.importance != 1) {
      name.note = fmt::format("Importance {}", column.importance);
    }
    const Count generalized = column.cells - column.unchanged_cells - column.hidden_cells;
    table.add({std::move(name),
               {{fmt::format("{:.3f}", column.loss), column.loss, column.loss / largest},
                share_cell(share_of_cells(column.unchanged_cells, column.cells)),
                share_cell(share_of_cells(generalized, column.cells)),
                share_cell(share_of_cells(column.hidden_cells, column.cells))}});
  }
  return table;
}

// The nodes that the most source cells are under. Each one's ancestors are among them.
std::vector<const Placement*> largest_nodes(const ColumnOutcome& column, std::size_t most) {
  std::vector<const Placement*> nodes;
  nodes.reserve(column.placements.size());
  for (const Placement& placement : column.placements) nodes.push_back(&placement);
  std::ranges::stable_sort(nodes, std::greater{}, &Placement::source_cells);
  nodes.resize(std::min(nodes.size(), most));
  std::ranges::sort(nodes);
  return nodes;
}

Json taxonomy_json(const ColumnOutcome& column, bool baskets, std::size_t most_nodes) {
  const auto shown = [&](const Placement& node) {
    if (baskets && node.depth == 0) return std::string("(dropped)");
    return node.label.empty() ? "(missing)" : clipped(node.label, 60);
  };
  Count values_left = column.placements[0].values;
  Count cells_left = column.cells;
  std::vector<const Placement*> ancestors;
  Json nodes = Json::array();
  for (const Placement* node : largest_nodes(column, most_nodes)) {
    ancestors.resize(node->depth);
    Json went = Json::array();
    for (std::size_t depth = node->risen_cells.size(); depth-- > 0;) {
      const Count cells = node->risen_cells[depth];
      if (cells > 0)
        went.push_back({{"label", shown(*ancestors[depth])}, {"cells", grouped(cells)}});
    }
    ancestors.push_back(node);
    values_left -= node->is_value ? 1 : 0;
    cells_left -= node->is_value ? node->source_cells : 0;
    nodes.push_back({{"label", shown(*node)},
                     {"depth", std::min<std::uint32_t>(node->depth, 8)},
                     {"is_value", node->is_value},
                     {"source", grouped(node->source_cells)},
                     {"released", node->released_cells == 0 ? "–" : grouped(node->released_cells)},
                     {"went", std::move(went)}});
  }
  const std::string more =
      fmt::format("Not listed, {}: {}, in {}.",
                  column.identifier ? "as they could name someone" : "for want of room",
                  counted(values_left, "value"), counted(cells_left, "cell"));
  return {{"name", clipped(column.name)},
          {"given", column.taxonomy_given},
          {"unchanged", percent(share_of_cells(column.unchanged_cells, column.cells))},
          {"nodes", std::move(nodes)},
          {"more", values_left > 0 ? Json(more) : Json()}};
}

// The most nodes to show of one column, so that those with few are whole and the page stays small.
std::size_t node_limit(std::span<const ColumnOutcome> columns) {
  constexpr std::size_t most_in_all = 6000;
  constexpr std::size_t fewest = 5;
  const auto shown_at = [&](std::size_t limit) {
    std::size_t nodes = 0;
    for (const ColumnOutcome& column : columns) nodes += std::min(limit, column.placements.size());
    return nodes;
  };
  std::size_t limit = most_in_all;
  while (limit > fewest && shown_at(limit) > most_in_all) limit = limit * 9 / 10;
  return limit;
}

Json tradeoff_chart(const HideResult& result) {
  if (result.tradeoffs.empty()) return nullptr;
  Chart chart{
      "Loss against the bound", {"Bound on confidence", 0, 0}, {"Loss", 0, 0, Axis::Unit::number}};
  Series others{"series1"};
  Series chosen{"chosen", "The chosen bound"};
  page::Table table{{"Bound", "Loss"}};
  for (const auto& [bound, loss] : result.tradeoffs) {
    const Point point{bound.value(), loss, fmt::format("{:.3f} at {}", loss, bound_text(bound))};
    const bool is_chosen = bound == result.after.max_confidence;
    others.line.push_back(point);
    others.dots.push_back(point);
    if (is_chosen) chosen.dots.push_back({point.x, point.y, point.tip, 7});
    table.add(
        {{{bound_text(bound) + (is_chosen ? " (chosen)" : "")}}, {{fmt::format("{:.3f}", loss)}}});
    chart.x.high = std::max(chart.x.high, point.x);
    chart.y.high = std::max(chart.y.high, point.y);
  }
  chart.series = {others, chosen};
  return {{"chart", chart}, {"table", table}};
}

void add_release(Json& data, const MaybeFile& file, const std::vector<std::string>& omitted) {
  data["kind"] = "release";
  data["file"] = file ? Json{{"name", clipped(file->name, 400)}, {"sha256", file->sha256}} : Json();
  data["omitted"] = joined(omitted);
}

}  // namespace

std::string hide_page(const HideResult& result, const MaybeFile& file, const MaybeFile& source) {
  Json data = audit_data(std::array{&result.before, &result.after}, result.settings, source);
  add_release(data, file, result.omitted_columns);
  const std::size_t most_nodes = node_limit(result.columns);
  Json taxonomies = Json::array();
  for (const ColumnOutcome& column : result.columns) {
    if (!column.as_means)
      taxonomies.push_back(taxonomy_json(column, result.after.baskets, most_nodes));
  }
  data.update({{"title", "Release of " + file_name(result.before.source)},
               {"loss", fmt::format("{:.3f}", result.loss)},
               {"measure", loss_name(result.measure)},
               {"global", result.global},
               {"stopped_early", result.stopped_early},
               {"optimal", result.optimal},
               {"suppressed",
                result.suppressed_rows > 0 ? Json(counted(result.suppressed_rows, "row")) : Json()},
               {"has_lower_bound", result.lower_bound > 0},
               {"lower_bound", fmt::format("{:.3f}", result.lower_bound)},
               {"cause", cause_text(result)},
               {"in_view", in_view_text(result)},
               {"secret_cells", secret_cells_text(result)},
               {"effects", result.effects ? effects_data(*result.effects) : Json()},
               {"losses", loss_table(result)},
               {"taxonomies", std::move(taxonomies)},
               {"tradeoff", tradeoff_chart(result)},
               {"unchanged", joined(result.unchanged_columns)}});
  return render("hide.html", std::move(data));
}

std::string apply_page(const ApplyResult& result, const MaybeFile& file, const MaybeFile& source) {
  Json data = audit_data(std::array{&result.after}, result.after.settings, source);
  add_release(data, file, result.omitted_columns);
  page::Table unseen{{"Column", "Cells"}};
  for (const auto& [column, cells] : result.unseen) unseen.add({{{column}}, {count_cell(cells)}});
  data["unseen"] = unseen;
  data["title"] = "Release by a saved plan";
  data["source"] = source ? Json(clipped(source->name, 400)) : Json();
  return render("apply.html", std::move(data));
}

}  // namespace roughcut
