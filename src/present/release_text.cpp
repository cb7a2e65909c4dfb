#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "roughcut/present/audit_lines.hpp"
#include "roughcut/present/effects_text.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/present/text_grid.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_names = 8;

std::string verdict_text(const AuditResult& after) {
  return paragraph(fmt::format("SAFE: the release ({}) was audited afresh, and meets this policy.",
                               size_text(after))) +
         paragraph(promise_text(after) + ' ' + limits_text(after));
}

std::string paragraph_if_any(const std::string& text) {
  return text.empty() ? "" : paragraph(text);
}

std::string names_line(std::string_view heading, const std::vector<std::string>& names) {
  if (names.empty()) return "";
  return paragraph(fmt::format("{}: {}.", heading, listed(names, 3 * most_names)), "  ");
}

std::string suppressed_text(Count rows, const AuditResult& after) {
  if (rows == 0) return "";
  return paragraph(fmt::format("Suppressed, with every known cell *: {} ({}).",
                               counted(rows, "row"),
                               percent(Fraction{rows, after.all_rows.covered}.value())));
}

std::string loss_text(const HideResult& result) {
  std::string text = fmt::format("Loss ({}): {:.4f}", loss_name(result.measure), result.loss);
  if (result.optimal) {
    text += ", the least of any global rule set";
  } else if (result.stopped_early || result.global) {
    text += result.stopped_early
                ? ". The time limit ended the search"
                : ". It is not proven the least, and a higher --effort seeks longer";
    if (result.lower_bound > 0)
      text += fmt::format("; no global rule set loses less than {:.4f}", result.lower_bound);
  }
  return paragraph(text + '.') + paragraph_if_any(cause_text(result));
}

bool any_bound(const AuditResult& audit) {
  return std::ranges::any_of(audit.secrets, [](const SecretFigures& secret) {
    return secret.max_confidence < Fraction{1, 1};
  });
}

// They are no part of the column's figures.
Count secret_cells(const ColumnOutcome& column, const AuditResult& after) {
  return after.baskets ? 0 : after.all_rows.covered - column.cells;
}

std::string columns_text(const HideResult& result) {
  if (result.columns.empty()) return "";
  const bool baskets = result.after.baskets;
  TextGrid grid{{"Column", "Loss", "Unchanged", "Generalized", baskets ? "Dropped" : "Hidden (*)"}};
  for (const ColumnOutcome& column : result.columns) {
    const auto share = [&](Count cells) {
      return percent(static_cast<double>(cells) /
                     static_cast<double>(std::max<Count>(column.cells, 1)));
    };
    grid.push_back({column.name, fmt::format("{:.4f}", column.loss), share(column.unchanged_cells),
                    share(column.cells - column.unchanged_cells - column.hidden_cells),
                    share(column.hidden_cells)});
  }
  return '\n' + grid_text(grid);
}

// A column of many categories that is often hidden, for want of anything between a value and `*`.
bool wants_taxonomy(const ColumnOutcome& column) {
  constexpr Count fewest_values = 5;
  return !column.taxonomy_given && !column.identifier && !column.as_means &&
         column.unchanged_cells + column.hidden_cells == column.cells &&
         column.placements[0].values >= fewest_values && 5 * column.hidden_cells >= column.cells;
}

std::string shown(const std::string& label) {
  return label.empty() ? "(missing)" : label;
}

std::string rules_text(const ColumnOutcome& column, const AuditResult& after) {
  constexpr std::size_t most_rules = 40;
  const bool baskets = after.baskets;
  if (std::ranges::all_of(column.placements, [](const Placement& one) {
        return one.is_value || one.released_values == 0;
      }))
    return paragraph("  " + column.name + ": unchanged");
  if (column.hidden_cells == column.cells && !baskets) {
    return paragraph(fmt::format("  {}: every value{} -> *", column.name,
                                 secret_cells(column, after) > 0 ? " but the secrets" : ""));
  }
  std::string text = paragraph("  " + column.name + ":");
  std::vector<std::string> unchanged;
  std::size_t rules = 0;
  for (const Placement& placement : column.placements) {
    if (placement.released_values == 0) continue;
    if (placement.is_value) {
      unchanged.push_back(shown(placement.label));
      continue;
    }
    if (++rules > most_rules) continue;
    std::vector<std::string> values;
    std::ranges::transform(placement.examples, std::back_inserter(values), shown);
    const std::string from = values.empty() ? counted(placement.released_values, "value")
                                            : listed(values, most_names, placement.released_values);
    const bool dropped = baskets && placement.depth == 0;
    text += paragraph(fmt::format("    {} -> {}", from, dropped ? "(dropped)" : placement.label),
                      "      ");
  }
  if (rules > most_rules) {
    text += fmt::format("    ... and {}; --plan saves them all\n",
                        counted(static_cast<Count>(rules - most_rules), "more rule"));
  }
  if (unchanged.empty()) return text;
  return text + paragraph("    unchanged: " + listed(unchanged, most_names), "      ");
}

std::string tradeoffs_text(const HideResult& result) {
  if (result.tradeoffs.empty()) return "";
  TextGrid grid{{"Bound", "Loss"}};
  for (const auto& [bound, loss] : result.tradeoffs) {
    const bool chosen = bound == result.after.max_confidence;
    grid.push_back({bound.text() + (chosen ? " (chosen)" : ""), fmt::format("{:.4f}", loss)});
  }
  return '\n' + grid_text(grid);
}

}  // namespace

std::string in_view_text(const HideResult& result) {
  if (result.global || !any_bound(result.after)) return "";
  if (result.rows_in_view == 0)
    return "The groups are blind: they do not show which of their rows has a secret.";
  return fmt::format(
      "The groups are blind, but for {} with a secret that is too common nearby, or too easily "
      "linked, and was diluted in view: a reader who knows everyone's known cells may find it.",
      counted(result.rows_in_view, "row"));
}

std::string secret_cells_text(const HideResult& result) {
  std::vector<std::string> counts;
  for (const ColumnOutcome& column : result.columns) {
    if (const Count cells = secret_cells(column, result.after); cells > 0)
      counts.push_back(fmt::format("{} in {}", grouped(cells), column.name));
  }
  if (counts.empty()) return "";
  return fmt::format("Cells that hold a secret are released as they are, and not counted here: {}.",
                     listed(counts, most_names));
}

std::string cause_text(const HideResult& result) {
  if (result.loss == 0) return "";
  const Count k = result.after.policy.k;
  if (k == 1) return "The bound causes all of it.";
  if (!any_bound(result.after)) return "k causes all of it.";
  if (!result.loss_from_k) return "";
  return fmt::format("{} causes most of it: with no bound, k = {} would cost about {:.4f}.",
                     result.mostly_from_k() ? "k" : "The bound", k, *result.loss_from_k);
}

std::string hide_text(const HideResult& result) {
  const std::array audits{&result.before, &result.after};
  const std::array<std::string, 2> headings{"Before", "After"};
  std::string text = verdict_text(result.after) + groups_text(audits, headings) + '\n' +
                     loss_text(result) + suppressed_text(result.suppressed_rows, result.after) +
                     paragraph_if_any(in_view_text(result)) + columns_text(result) + '\n' +
                     paragraph_if_any(secret_cells_text(result));
  std::vector<std::string> identifiers;
  std::vector<std::string> flat;
  std::vector<std::string> means;
  for (const ColumnOutcome& column : result.columns) {
    if (column.identifier) identifiers.push_back(column.name);
    if (column.as_means) means.push_back(column.name);
    if (!result.global && wants_taxonomy(column)) flat.push_back(column.name);
  }
  text +=
      names_line(fmt::format("Could name someone, so only labels that cover {} values are released",
                             result.after.policy.k),
                 identifiers) +
      names_line("Released as group means, with the share of variance lost as their loss", means) +
      names_line("A --taxonomy would save cells from being hidden in", flat) +
      names_line("Released as they are", result.unchanged_columns) +
      names_line("Left out", result.omitted_columns);
  if (text.ends_with("\n\n")) text.pop_back();
  if (result.effects) text += effects_text(*result.effects);
  if (result.global && !result.columns.empty()) {
    text += "\nRule set:\n";
    for (const ColumnOutcome& column : result.columns) {
      text += rules_text(column, result.after);
    }
  }
  return text + tradeoffs_text(result);
}

std::string apply_text(const ApplyResult& result) {
  const AuditResult* const after = &result.after;
  std::vector<std::string> unseen;
  unseen.reserve(result.unseen.size());
  for (const auto& [column, cells] : result.unseen) {
    unseen.push_back(fmt::format("{} in {}", counted(cells, "cell"), column));
  }
  const std::string notes =
      suppressed_text(result.suppressed_rows, *after) +
      names_line(after->baskets ? "Dropped" : "With no rule in the plan, and so released as *",
                 unseen) +
      names_line("Left out", result.omitted_columns);
  return verdict_text(*after) + groups_text({&after, 1}, {}) + (notes.empty() ? "" : '\n' + notes);
}

}  // namespace roughcut
