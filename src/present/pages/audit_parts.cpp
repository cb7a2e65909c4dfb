#include "roughcut/present/pages/audit_parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "roughcut/present/audit_lines.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/present/pages/chart.hpp"
#include "roughcut/present/pages/effects_parts.hpp"
#include "roughcut/present/pages/table.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/rules/wording.hpp"
#include "roughcut/table/names.hpp"

namespace roughcut::page {
namespace {

using Audits = std::span<const AuditResult* const>;

// With --person, people are what the policy is about.
const GroupFigures& groups_of(const SecretFigures& secret) {
  return secret.people_groups ? *secret.people_groups : secret.groups;
}

// Groups that would overlap become one dot, whose area grows with their number.
Chart groups_chart(const AuditResult& audit, const SecretFigures& secret, Count largest) {
  const char* units = audit.people_groups ? "People" : "Rows";
  Chart chart{"Each group's size against the share of it that has the target",
              {fmt::format("{} in the group", units), 1, double(largest), Axis::Unit::number, true},
              {secret.among_recorded ? "Share with the target, of those recorded"
                                     : "Share with the target"}};
  if (audit.groups_decide) {
    const double bound = secret.max_confidence.value();
    const double fewest = audit.policy.k == 1 ? 0 : double(audit.policy.k) - 0.5;
    chart.zones = {{{0, 0}, {fewest, 1}}, {{fewest, bound}, {HUGE_VAL, 1}}};
  }
  std::map<std::tuple<bool, int, int>, GroupFigures::Shape> spots;
  for (const auto& [size, tally, fails_alone, groups] : groups_of(secret).shapes) {
    const bool fails = audit.groups_decide && fails_alone;
    const std::tuple spot(fails, int(70 * std::log(size) / std::log(largest + 1)),
                          int(45 * tally.confidence().value()));
    spots.try_emplace(spot, size, tally, fails, 0).first->second.groups += groups;
  }
  Series passing{"listed", audit.groups_decide ? "Meets the policy" : ""};
  Series failing{"failing", "Breaks it"};
  for (const auto& [spot, shape] : spots) {
    (get<0>(spot) ? failing : passing)
        .dots.push_back({double(shape.size), shape.tally.confidence().value(),
                         fmt::format("{} like {} of {}", counted(shape.groups, "group"),
                                     grouped(shape.tally.count), grouped(shape.tally.covered)),
                         std::min(10.0, 2.5 + 0.8 * std::log(shape.groups))});
  }
  for (Series* series : {&passing, &failing}) {
    if (!series->dots.empty()) chart.series.push_back(std::move(*series));
  }
  return chart;
}

Json groups_table(Audits audits) {
  Table table{audits.size() == 1 ? std::vector<std::string>{"", ""}
                                 : std::vector<std::string>{"", "Before", "After"}};
  for (const std::vector<std::string>& line : group_figures(audits)) {
    const bool continues = line[0].starts_with(' ');
    Line made{{{continues ? table.lines.back().phrase.conditions[0] + ',' + line[0] : line[0]}}};
    for (const std::string& text : std::span(line).subspan(1)) made.cells.push_back({text});
    table.add(std::move(made));
  }
  return table;
}

// A chart for each secret in each audit, on one scale. With no secret, sizes alone make no chart.
Json group_charts(Audits audits) {
  constexpr std::size_t most_secrets = 12;
  const AuditResult& last = *audits.back();
  Count largest = std::max<Count>(last.policy.k, 10);
  for (const AuditResult* audit : audits) {
    for (const auto& shape : groups_of(*audit).shapes) largest = std::max(largest, shape.size);
  }
  Json charts = Json::array();
  for (std::size_t place = 0; place < std::min(last.secrets.size(), most_secrets); ++place) {
    for (const AuditResult* audit : audits) {
      std::vector<std::string> title;
      if (last.secrets.size() > 1)
        title.push_back(
            fmt::format("Secret {}: {}", place + 1, clipped(last.secrets[place].target)));
      if (audits.size() > 1) title.emplace_back(audit == &last ? "After" : "Before");
      charts.push_back({{"title", fmt::to_string(fmt::join(title, " · "))},
                        {"chart", groups_chart(*audit, audit->secrets[place], largest)}});
    }
  }
  return charts;
}

std::string leaks_title(const AuditResult& audit, const Leak& leak) {
  if (leak.cause == Leak::Cause::finest) return "Columns that show more than the policy allows";
  if (leak.cause == Leak::Cause::k) {
    return fmt::format("Conditions that single out fewer than {}{}", grouped(audit.policy.k),
                       audit.all_people ? " people" : "");
  }
  return fmt::format(
      "{} the bound of {}{}",
      leak.cause == Leak::Cause::bound ? "Rules above" : "Rows of one person that together pass",
      bound_text(audit.secrets[leak.secret].max_confidence),
      leak.among_recorded ? ", among those with a recorded value" : "");
}

std::vector<std::string> leak_headings(const AuditResult& audit, Leak::Cause cause) {
  if (cause == Leak::Cause::finest) return {""};
  if (cause == Leak::Cause::linked) return {"Rule", "Confidence", "With the target", "People"};
  std::vector<std::string> headings{"Rule", "Confidence", "With the target", "Covered"};
  if (cause == Leak::Cause::k) headings = {"Conditions", audit.baskets ? "Baskets" : "Rows"};
  if (audit.all_people) headings.emplace_back(cause == Leak::Cause::k ? "People" : "In people");
  return headings;
}

Line leak_line(const AuditResult& audit, const Leak& leak) {
  if (leak.cause == Leak::Cause::finest) return {{{leak.spoken_conditions}}};
  const bool is_rule = leak.cause != Leak::Cause::k;
  const Tally tally = leak.cause == Leak::Cause::linked ? leak.people.value() : leak.rows;
  Line line;
  for (const auto part : std::views::split(leak.spoken_conditions, conjunction(Wording::spoken))) {
    line.phrase.conditions.emplace_back(part.begin(), part.end());
  }
  if (!leak.first_rows.empty()) {
    const bool has_more = (is_rule ? tally.count : tally.covered) > std::ssize(leak.first_rows);
    line.phrase.note = fmt::format("{}{} {}{}", audit.baskets ? "Basket" : "Row",
                                   leak.first_rows.size() == 1 ? "" : "s",
                                   fmt::join(leak.first_rows, ", "), has_more ? ", …" : "");
  }
  if (is_rule) {
    line.phrase.conclusion = leak.spoken_conclusion;
    line.cells = {share_cell(tally.confidence().value()), count_cell(tally.count)};
  } else if (line.phrase.conditions.empty()) {
    line.phrase.conditions = {"the whole table"};
  }
  line.cells.push_back(count_cell(tally.covered));
  if (leak.people && leak.cause != Leak::Cause::linked) {
    line.cells.push_back(is_rule ? share_cell(leak.people->confidence().value())
                                 : count_cell(leak.people->covered));
  }
  return line;
}

// A list for each cause and secret.
Json leaks_json(const AuditResult& audit) {
  constexpr std::size_t most_lines_at_once = 25;
  std::size_t bytes_left = 1'600'000;
  bool more = audit.more_leaks;
  Json lists = Json::array();
  for (auto leak = audit.leaks.begin(); leak != audit.leaks.end();) {
    const Leak& first = *leak;
    Table table{.headings = leak_headings(audit, first.cause), .bytes_left = bytes_left / 2};
    bytes_left -= table.bytes_left;
    for (; leak != audit.leaks.end() && leak->cause == first.cause && leak->secret == first.secret;
         ++leak)
      more |= !table.add(leak_line(audit, *leak));
    bytes_left += table.bytes_left;
    table.interactive = table.lines.size() > most_lines_at_once;
    lists.push_back({{"title", leaks_title(audit, first)}, {"table", table}});
  }
  return {{"any", !audit.leaks.empty()}, {"lists", std::move(lists)}, {"more", more}};
}

// As it would be typed in a shell.
std::string option_text(const Setting& setting) {
  if (setting.value == "true") return "--" + setting.name;
  return clipped(fmt::format("--{} {}", setting.name, shell_word(setting.value)), 2000);
}

}  // namespace

Json audit_data(Audits audits, std::span<const Setting> settings, const MaybeFile& source) {
  const AuditResult& last = *audits.back();
  std::vector<std::string> options;
  options.reserve(settings.size());
  for (const Setting& setting : settings) options.push_back(option_text(setting));
  return {{"safe", last.safe},
          {"source", clipped(audits[0]->source, 400)},
          {"size", size_text(last)},
          {"promise", clipped(promise_text(last), 20'000)},
          {"limits", limits_text(last)},
          {"source_sha256", source ? Json(source->sha256) : Json()},
          {"by_person", last.all_people.has_value()},
          {"k", grouped(last.policy.k)},
          {"baskets", last.baskets},
          {"groups_decide", last.groups_decide},
          {"groups", groups_table(audits)},
          {"group_charts", group_charts(audits)},
          {"leaks", leaks_json(*audits[0])},
          {"known", clipped(fmt::to_string(fmt::join(last.known_columns, ", ")), 20'000)},
          {"options", options}};
}

}  // namespace roughcut::page

namespace roughcut {

std::string audit_page(const AuditResult& result, const MaybeFile& source) {
  const AuditResult* const audit = &result;
  page::Json data = page::audit_data({&audit, 1}, result.settings, source);
  const std::optional<SourceComparison>& comparison = result.comparison;
  data["comparison"] = comparison ? page::comparison_data(*comparison) : page::Json();
  data["effects"] =
      comparison && comparison->effects ? page::effects_data(*comparison->effects) : page::Json();
  data["kind"] = "audit";
  data["name"] = page::file_name(result.source);
  data["title"] = "Audit of " + page::file_name(result.source);
  return page::render("audit.html", std::move(data));
}

}  // namespace roughcut
