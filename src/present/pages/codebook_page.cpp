#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <nlohmann/json.hpp>

#include "roughcut/present/audit_lines.hpp"
#include "roughcut/present/format.hpp"
#include "roughcut/present/pages.hpp"
#include "roughcut/present/pages/table.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/table/bands.hpp"
#include "roughcut/table/dates.hpp"
#include "roughcut/table/numbers.hpp"
#include "roughcut/taxonomy/label_extent.hpp"

namespace roughcut::page {
namespace {

constexpr std::size_t most_labels_in_all = 6000;
constexpr std::size_t most_narrower_named = 30;

/// The labels of one generalized column. Of the texts here, only those that a cell of the release
/// holds are ever shown.
struct ColumnLabels {
  /// Each label that stands for other values, with the labels and values right under it.
  std::map<std::string, std::vector<std::string>> narrower;
  bool holds_means = false;
};

/// All that a codebook is made from.
struct CodebookFacts {
  const Sheet& release;
  const AuditResult& audit;  ///< For the policy and the size.
  std::map<std::string, ColumnLabels> generalized;
  std::string weight;
  bool global = false;
};

using CellCounts = std::map<std::string, Count>;

CellCounts count_cells(const SheetColumn& column, const std::vector<Count>& weights) {
  std::vector<Count> of_code(column.dictionary_size());
  for (Row row = 0; row < column.codes.size(); ++row)
    of_code[column.codes[row]] += weights.empty() ? 1 : weights[row];
  CellCounts cells;
  for (Code code = 0; code < of_code.size(); ++code) {
    if (of_code[code] > 0) cells[column.text(code)] += of_code[code];
  }
  return cells;
}

void add_released_under(const std::string& label, const ColumnLabels& labels,
                        const CellCounts& cells, std::vector<std::string>& found) {
  const auto entry = labels.narrower.find(label);
  if (entry == labels.narrower.end()) return;
  for (const std::string& child : entry->second) {
    if (child == label) continue;
    if (cells.contains(child) && !child.empty()) {
      found.push_back(clipped(child, 60));
    } else {
      add_released_under(child, labels, cells, found);
    }
  }
}

std::string meaning_of(const std::string& label, const ColumnLabels& labels,
                       const CellCounts& cells) {
  if (label == root_label) return "Any value, or none";
  std::string text = "Any value of this kind";
  if (label.ends_with('*'))
    text = "Any value that begins " + clipped(label.substr(0, label.find('*')));
  if (parse_band(label) || (label.find(" to ") != std::string::npos &&
                            (interval_of_label(label) || period_of_label(label))))
    return "Any value in this range";
  std::vector<std::string> narrower;
  add_released_under(label, labels, cells, narrower);
  if (narrower.empty()) return text;
  return fmt::format("{}; it takes in {}", text, listed(narrower, most_narrower_named));
}

class Codebook {
 public:
  explicit Codebook(const CodebookFacts& facts) : facts_(facts) {
    if (facts.weight.empty()) return;
    weights_ = read_weights(facts.release, {.weight = facts.weight});
  }

  std::string page(const MaybeFile& file) && {
    for (const SheetColumn& column : facts_.release.columns) add_column(column);
    const AuditResult& audit = facts_.audit;
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    return render("codebook.html",
                  {{"kind", "codebook"},
                   {"title", file ? "Codebook of " + clipped(file->name, 400) : "Codebook"},
                   {"sha256", file ? Json(file->sha256) : Json()},
                   {"date", format_date(static_cast<double>(today.time_since_epoch().count()) *
                                        seconds_per_day)},
                   {"size", counted(audit.all_rows.covered, audit.baskets ? "basket" : "row")},
                   {"promise", clipped(promise_text(audit), 20'000)},
                   {"baskets", audit.baskets},
                   {"global", facts_.global},
                   {"by_person", !audit.policy.person.empty()},
                   {"weight", clipped(facts_.weight)},
                   {"sampling", audit.policy.weight_is == WeightIs::sampling},
                   {"means", has_means_},
                   {"columns", columns_},
                   {"list", {{"items", std::move(labels_)}, {"more", nullptr}}}});
  }

 private:
  void add_column(const SheetColumn& column) {
    const auto found =
        facts_.generalized.find(facts_.audit.baskets && &column == &facts_.release.columns.back()
                                    ? facts_.generalized.begin()->first
                                    : column.name);
    if (found == facts_.generalized.end() || found->second.holds_means) {
      const bool holds_means = found != facts_.generalized.end() || is_sampling_weight(column.name);
      has_means_ |= found != facts_.generalized.end();
      const char* const note = holds_means                    ? "Each cell is its group's mean"
                               : column.name == facts_.weight ? "How many rows each line stands for"
                               : facts_.audit.baskets         ? "Numbered anew"
                                                              : "As in the source";
      const bool is_changed = holds_means || column.name == facts_.weight || facts_.audit.baskets;
      const auto cell = [&](double share) { return is_changed ? Cell{"–"} : share_cell(share); };
      columns_.add({{.conditions = {column.name}, .note = note}, {cell(1), cell(0), cell(0)}});
      return;
    }
    const ColumnLabels& labels = found->second;
    const CellCounts cells = count_cells(column, weights_);
    Table table{.headings = {"Label", "Cells"}, .bytes_left = 400'000};
    Count all = 0;
    Count generalized = 0;
    Count unlisted = 0;
    for (const auto& [text, count] : cells) {
      all += count;
      if (!labels.narrower.contains(text)) continue;
      generalized += text == root_label ? 0 : count;
      const bool fits = labels_left_ > 0 &&
                        table.add({{.conditions = {text}, .note = meaning_of(text, labels, cells)},
                                   {count_cell(count)}});
      labels_left_ -= fits ? 1 : 0;
      unlisted += fits ? 0 : 1;
    }
    const Count hidden =
        cells.contains(std::string(root_label)) ? cells.at(std::string(root_label)) : 0;
    const auto share = [&](Count part) {
      return share_cell(Fraction{part, std::max<Count>(all, 1)}.value());
    };
    columns_.add(
        {{{column.name}}, {share(all - generalized - hidden), share(generalized), share(hidden)}});
    if (table.lines.empty()) return;
    labels_.push_back(
        {{"name", clipped(column.name)},
         {"note", counted(std::ssize(table.lines), "label") +
                      (unlisted > 0 ? fmt::format(", and {} not listed", grouped(unlisted)) : "")},
         {"table", table}});
  }

  [[nodiscard]] bool is_sampling_weight(const std::string& name) const {
    return facts_.audit.policy.weight_is == WeightIs::sampling &&
           std::ranges::any_of(facts_.audit.settings, [&](const Setting& one) {
             return one.name == "weight" && one.value == name;
           });
  }

  const CodebookFacts& facts_;
  std::vector<Count> weights_;
  Table columns_{.headings = {"Column", "As recorded", "Generalized", "Hidden (*)"},
                 .bytes_left = 800'000};
  Json labels_ = Json::array();
  std::size_t labels_left_ = most_labels_in_all;
  bool has_means_ = false;
};

std::string counting_weight(const AuditResult& audit) {
  const auto found = std::ranges::find(audit.settings, "weight", &Setting::name);
  return found == audit.settings.end() || audit.policy.weight_is == WeightIs::sampling
             ? ""
             : found->value;
}

}  // namespace
}  // namespace roughcut::page

namespace roughcut {

std::string codebook_page(const HideResult& result, const MaybeFile& file) {
  page::CodebookFacts facts{
      result.release, result.after, {}, page::counting_weight(result.after), result.global};
  for (const ColumnOutcome& column : result.columns) {
    page::ColumnLabels& labels = facts.generalized[column.name];
    labels.holds_means = column.as_means;
    std::vector<const Placement*> ancestors;
    for (const Placement& node : column.placements) {
      ancestors.resize(node.depth);
      if (!node.is_value) labels.narrower[node.label];
      if (node.depth > 0) labels.narrower[ancestors.back()->label].push_back(node.label);
      ancestors.push_back(&node);
    }
  }
  return page::Codebook(facts).page(file);
}

std::string codebook_page(const ApplyResult& result, const Plan& plan, const MaybeFile& file) {
  page::CodebookFacts facts{result.release, result.after, {}, plan.weight, /*global=*/true};
  for (const ColumnPlan& column : plan.columns) {
    if (column.role != ColumnPlan::Role::known) continue;
    auto& narrower = facts.generalized[column.name].narrower;
    narrower[std::string(root_label)];
    if (column.missing) narrower[*column.missing];
    for (const auto& rule : column.ranges) narrower[rule.label];
    for (const auto& rule : column.prefixes) narrower[rule.label];
    for (const auto& [value, label] : column.values) {
      if (value != label) narrower[label];
    }
  }
  return page::Codebook(facts).page(file);
}

}  // namespace roughcut
