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
#include "roughcut/present/pages/table.hpp"
#include "roughcut/present/privacy_text.hpp"

namespace roughcut {
namespace {

using namespace page;

double share(Count part, Count whole) {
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
      name.note = "So many values that only labels that cover k of them are released";
    } else if (column.importance != 1) {
      name.note = fmt::format("Importance {}", column.importance);
    }
    const Count generalized = column.cells - column.unchanged_cells - column.hidden_cells;
    table.add({std::move(name),
               {{fmt::format("{:.3f}", column.loss), column.loss, column.loss / largest},
                share_cell(share(column.unchanged_cells, column.cells)),
                share_cell(share(generalized, column.cells)),
                share_cell(share(column.hidden_cells, column.cells))}});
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
  const auto shown = [](const std::string& label) {
    return label.empty() ? "(missing)" : clipped(label, 60);
  };
  Count fullest = 0;
  for (const Placement& node : column.placements) fullest = std::max(fullest, node.released_cells);
  Json nodes = Json::array();
  for (const Placement* node : largest_nodes(column, most_nodes)) {
    std::vector<std::string> examples;
    std::ranges::transform(node->examples, std::back_inserter(examples), shown);
    const bool took_in = !node->is_value && node->released_cells > 0;
    nodes.push_back(
        {{"label", baskets && node->depth == 0 ? "any item, or dropped" : shown(node->label)},
         {"depth", std::min<std::uint32_t>(node->depth, 8)},
         {"took_in", took_in},
         {"from", took_in ? listed(examples, 4, node->released_values) : ""},
         {"source", grouped(node->source_cells)},
         {"released", node->released_cells == 0 ? "–" : grouped(node->released_cells)},
         {"bar", std::round(100 * share(node->released_cells, fullest))}});
  }
  const auto more = static_cast<Count>(column.placements.size() - nodes.size());
  return {{"name", clipped(column.name)},
          {"given", column.taxonomy_given},
          {"unchanged", percent(share(column.unchanged_cells, column.cells))},
          {"nodes", std::move(nodes)},
          {"more", more > 0 ? Json(counted(more, "smaller node")) : Json()}};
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
    const bool is_chosen = bound == result.after.thresholds.max_confidence;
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

void add_release(Json& data, const std::optional<ReleaseFile>& file,
                 const std::vector<std::string>& omitted) {
  data["kind"] = "release";
  data["file"] = file ? Json{{"name", clipped(file->name, 400)}, {"sha256", file->sha256}} : Json();
  data["omitted"] = joined(omitted);
}

}  // namespace

std::string hide_page(const HideResult& result, const std::optional<ReleaseFile>& file) {
  Json data = audit_data(std::array{&result.before, &result.after}, result.settings);
  add_release(data, file, result.omitted_columns);
  const std::size_t most_nodes =
      std::clamp<std::size_t>(3000 / (result.columns.size() + 1), 5, 200);
  Json taxonomies = Json::array();
  for (const ColumnOutcome& column : result.columns) {
    taxonomies.push_back(taxonomy_json(column, result.after.baskets, most_nodes));
  }
  data.update({{"title", "Release of " + file_name(result.before.source)},
               {"loss", fmt::format("{:.3f}", result.loss)},
               {"measure", loss_name(result.measure)},
               {"global", result.global},
               {"stopped_early", result.stopped_early},
               {"lower_bound", fmt::format("{:.3f}", result.lower_bound)},
               {"cause", cause_text(result)},
               {"losses", loss_table(result)},
               {"taxonomies", std::move(taxonomies)},
               {"tradeoff", tradeoff_chart(result)},
               {"unchanged", joined(result.unchanged_columns)}});
  return render("hide.html", std::move(data));
}

std::string apply_page(const ApplyResult& result, const std::optional<ReleaseFile>& file) {
  Json data = audit_data(std::array{&result.after}, result.after.settings);
  add_release(data, file, result.omitted_columns);
  page::Table unseen{{"Column", "Cells"}};
  for (const auto& [column, cells] : result.unseen) unseen.add({{{column}}, {count_cell(cells)}});
  data["unseen"] = unseen;
  data["title"] = "Release by a saved plan";
  data["source"] = nullptr;
  return render("apply.html", std::move(data));
}

}  // namespace roughcut
