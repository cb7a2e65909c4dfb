#include "roughcut/present/rule_lines.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "roughcut/files/escape.hpp"

namespace roughcut {
namespace {

constexpr std::array usual_measures{Measure::count, Measure::covered, Measure::support,
                                    Measure::confidence, Measure::lift};
// Past this many, a sentence cannot be read; the other formats have them all.
constexpr std::size_t most_spoken_blocks = 12;

}  // namespace

RuleLines::RuleLines(const Vocabulary& vocabulary, Format format)
    : vocabulary_(vocabulary),
      format_(format),
      phrases_(vocabulary, format == Format::text ? Wording::spoken : Wording::compact) {}

std::string RuleLines::csv_header(const RuleTable& table) {
  std::string header = "conditions,conclusion";
  for (const Measure measure : usual_measures) header.append(",").append(measure_name(measure));
  for (const Measure measure : table.measures) header.append(",").append(measure_name(measure));
  return table.blocks ? header + ",blocks" : header;
}

void RuleLines::append(std::string& out, const RuleTable& table, std::size_t index) const {
  format_ == Format::text ? append_sentence(out, table, index) : append_record(out, table, index);
}

void RuleLines::append_sentence(std::string& out, const RuleTable& table, std::size_t index) const {
  const RuleView rule = table.rules[index];
  thread_local std::string line;
  line = rule.items.empty() ? "IF anything" : "IF ";
  phrases_.append_conditions(line, rule.items);
  line.append(" THEN ").append(phrases_.conclusion(rule.conclusion));
  line.append(" (").append(percent(rule.confidence().value()));
  line.append(", ").append(grouped(rule.count)).append(" of ").append(grouped(rule.covered));
  for (std::size_t at = 0; at < table.measures.size(); ++at) {
    line += fmt::format(", {} {:.3g}", measure_name(table.measures[at]), table.values[at][index]);
  }
  line += ')';
  if (table.blocks && !(*table.blocks)[index].empty()) {
    const std::span blocks = (*table.blocks)[index];
    const std::size_t shown = std::min(blocks.size(), most_spoken_blocks);
    line += " UNLESS ";
    phrases_.append_blocks(line, blocks.first(shown));
    if (shown < blocks.size()) {
      line += " OR " + counted(static_cast<Count>(blocks.size() - shown), "more block");
    }
  }
  out += for_terminal(line);
}

void RuleLines::append_record(std::string& out, const RuleTable& table, std::size_t index) const {
  const RuleView rule = table.rules[index];
  const bool json = format_ == Format::json;
  const auto text = [&](std::string_view json_start, std::string_view csv_start,
                        std::string_view value) {
    out += json ? json_start : csv_start;
    json ? append_json_string(out, value) : append_inert_csv_cell(out, value);
  };
  const auto number = [&](Measure measure, double value) {
    out += ',';
    if (json) out.append("\"").append(measure_name(measure)).append("\":");
    std::array<char, 32> digits;
    if (std::isnan(value) || (json && std::isinf(value))) {
      out += json ? "null" : "";
    } else if (measure <= Measure::covered) {
      out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), Count(value)));
    } else {
      out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
    }
  };

  thread_local std::string conditions;
  conditions.clear();
  phrases_.append_conditions(conditions, rule.items);
  text(R"({"conditions":)", "", conditions);
  text(R"(,"conclusion":)", ",", phrases_.conclusion(rule.conclusion));
  for (const Measure measure : usual_measures)
    number(measure, measure_of(measure, rule, vocabulary_));
  for (std::size_t at = 0; at < table.measures.size(); ++at) {
    number(table.measures[at], table.values[at][index]);
  }
  if (table.blocks) {
    conditions.clear();
    phrases_.append_blocks(conditions, (*table.blocks)[index]);
    text(R"(,"blocks":)", ",", conditions);
  }
  if (json) out += '}';
}

}  // namespace roughcut
