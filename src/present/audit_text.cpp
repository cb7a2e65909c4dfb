#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "roughcut/files/escape.hpp"
#include "roughcut/present/audit_lines.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/present/text_grid.hpp"

namespace roughcut {
namespace {

std::string_view row_word(const AuditResult& audit) {
  return audit.baskets ? "basket" : "row";
}

std::string tally_text(Tally tally) {
  return fmt::format("{}, {} of {}", percent(tally.confidence().value()), grouped(tally.count),
                     grouped(tally.covered));
}

std::string leak_lines(const AuditResult& audit, const Leak& leak) {
  const std::string conditions = for_terminal(leak.spoken_conditions);
  std::string text;
  Count exposed = leak.rows.count;
  if (leak.cause == Leak::Cause::bound) {
    text =
        fmt::format("  {} {} ({}{})", conditions.empty() ? "USUALLY" : "IF " + conditions + " THEN",
                    for_terminal(leak.spoken_conclusion), tally_text(leak.rows),
                    leak.people ? "; people " + tally_text(*leak.people) : "");
  } else {
    exposed = leak.rows.covered;
    text = fmt::format("  {} ({}{})", conditions.empty() ? "the whole table" : conditions,
                       counted(exposed, row_word(audit)),
                       leak.people ? ", " + counted(leak.people->covered, "person", "people") : "");
  }
  const auto named = static_cast<Count>(leak.first_rows.size());
  if (named == 0) return text + '\n';
  return fmt::format("{}: {}{} {}{}\n", text, row_word(audit), named == 1 ? "" : "s",
                     fmt::join(leak.first_rows, ", "), exposed > named ? ", ..." : "");
}

std::string leaks_text(const AuditResult& audit) {
  std::string text;
  std::optional<Leak::Cause> cause;
  for (const Leak& leak : audit.leaks) {
    if (std::exchange(cause, leak.cause) != leak.cause) {
      text += leak.cause == Leak::Cause::bound
                  ? fmt::format("\nRules above the bound of {}, those that expose most first:\n",
                                bound_text(audit.thresholds.max_confidence))
                  : fmt::format("\nConditions that single out fewer than {}:\n",
                                audit.all_people ? counted(audit.thresholds.k, "person", "people")
                                                 : counted(audit.thresholds.k, row_word(audit)));
    }
    text += leak_lines(audit, leak);
  }
  if (audit.more_leaks) text += "\nThere may be others: --top N lists more.";
  return text + (audit.more_leaks ? " " : "\n") + "`roughcut hide` makes a safe release.\n";
}

}  // namespace

std::string bound_text(Fraction bound) {
  constexpr Count millionths = 1'000'000;
  const Count rounded = bound.at_least_of(millionths);
  if (Fraction{rounded, millionths} != bound) return bound.text();
  return fmt::format("{}%", static_cast<double>(rounded) / (millionths / 100.0));
}

std::string size_text(const AuditResult& audit) {
  std::string rows = counted(audit.all_rows.covered, row_word(audit));
  if (!audit.all_people) return rows;
  return rows + " of " + counted(audit.all_people->covered, "person", "people");
}

TextGrid group_figures(std::span<const AuditResult* const> audits) {
  TextGrid grid;
  const auto add = [&](const std::string& name, bool in_people, auto&& cell) {
    if (in_people && !audits[0]->people_groups) return;
    std::vector<std::string>& line = grid.emplace_back(1, name);
    for (const AuditResult* audit : audits) {
      line.push_back(cell(in_people ? *audit->people_groups : audit->groups));
    }
  };
  const auto smallest = [](const GroupFigures& groups) { return grouped(groups.smallest); };
  const auto worst = [](const GroupFigures& groups) { return tally_text(groups.worst); };
  add("Groups", false, [](const GroupFigures& groups) { return grouped(groups.groups); });
  add("Smallest group", false, smallest);
  add("  in people", true, smallest);
  add("Worst confidence", false, worst);
  add("  in people", true, worst);
  if (!audits[0]->groups_decide) return grid;
  add("Rows in groups below k", false,
      [](const GroupFigures& groups) { return grouped(groups.rows_below_k); });
  add("Rows whose target is exposed", false,
      [](const GroupFigures& groups) { return grouped(groups.rows_over_bound); });
  return grid;
}

std::string groups_text(std::span<const AuditResult* const> audits,
                        std::span<const std::string> headings) {
  if (audits[0]->baskets) return "";
  TextGrid grid = group_figures(audits);
  if (!headings.empty()) {
    grid.emplace(grid.begin(), headings.begin(), headings.end());
    grid[0].insert(grid[0].begin(), "");
  }
  return '\n' + grid_text(grid) +
         (audits[0]->groups_decide
              ? ""
              : "A group alone decides nothing here, as the policy exempts rare or long rules.\n");
}

std::string promise_text(const AuditResult& audit) {
  constexpr std::size_t most_columns = 8;
  const Thresholds& thresholds = audit.thresholds;
  const std::optional<Count> length = audit.policy.max_length;
  const std::string columns = listed(audit.known_columns, most_columns);
  std::string known = columns.empty() ? "nothing" : columns;
  if (audit.baskets) {
    known = length ? fmt::format("up to {} of a basket", counted(*length, "item"))
                   : "any items of a basket";
  } else if (length && !columns.empty()) {
    known = fmt::format("up to {} of {}", *length, columns);
  }
  const std::string rows = fmt::format("{}s", row_word(audit));
  const std::string units = audit.all_people ? "people" : rows;
  const std::string crowd = thresholds.k > 1
                                ? fmt::format("narrow a record down to fewer than {} {}, or ",
                                              grouped(thresholds.k), units)
                                : "";
  const std::string exemption = thresholds.min_count > 1
                                    ? fmt::format(", by any rule that holds for {} {} or more",
                                                  grouped(thresholds.min_count), rows)
                                    : "";
  return fmt::format("A reader who knows {} {} {}infer {} with more than {} confidence{}.", known,
                     audit.safe ? "cannot" : "must not be able to", crowd, audit.target,
                     bound_text(thresholds.max_confidence), exemption);
}

std::string audit_text(const AuditResult& result) {
  const AuditResult* const audit = &result;
  std::string text =
      paragraph(fmt::format("{}: {} ({}) {} this policy.", result.safe ? "SAFE" : "NOT SAFE",
                            result.source, size_text(result), result.safe ? "meets" : "breaks")) +
      paragraph(promise_text(result)) + groups_text({&audit, 1}, {});
  return result.safe ? text : text + leaks_text(result);
}

}  // namespace roughcut
