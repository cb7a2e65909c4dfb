#include "roughcut/present/policy_draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "roughcut/files/escape.hpp"
#include "roughcut/table/name_words.hpp"
#include "roughcut/table/roles.hpp"

namespace roughcut {
namespace {

// TOML's basic strings have JSON's escapes.
std::string toml_string(std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

class PolicyDraft {
 public:
  PolicyDraft(const Inspection& inspection, std::span<const Setting> reading)
      : columns_(inspection.columns) {
    for (const auto& [name, value] : reading) reading_[name].push_back(toml_string(value));
    for (const Summary& column : columns_) {
      if (column.role == ColumnRole::person &&
          (person_ == nullptr || rank(column) > rank(*person_)))
        person_ = &column;
      if (is_sampling_weight(column) && weight_ == nullptr && !reading_.contains("weight"))
        weight_ = &column;
    }
  }

  std::string text() && {
    text_ =
        "# A draft of a policy, with each column placed by its likely role. Check it, fill in the\n"
        "# secret at the end, and run: roughcut hide DATA --policy THIS_FILE -o RELEASE\n\n"
        "# No set of known values may single out fewer people than this.\nk = 5\n";
    add_person_and_weight();
    add_column_lists();
    add_finest();
    if (!reading_.empty()) text_ += "\n# How the table is read.\n";
    for (const auto& [name, values] : reading_) {
      text_ += fmt::format(
          "{} = {}\n", name,
          values.size() == 1 ? values[0] : fmt::format("[{}]", fmt::join(values, ", ")));
    }
    return text_ +
           "\n# What to hide. Repeat this part for more secrets, or delete it to ask for k alone.\n"
           "[[secret]]\n"
           "columns = []          # such as [\"hiv\"], or [\"dx1\", \"dx2\"] if any of them may "
           "hold it\n"
           "# values = [\"yes\"]    # or \"290..319\", \"B20*\", \"<1\"; without this, each value "
           "of the column\n"
           "max-confidence = 0.2  # the largest share of a group that may have it\n";
  }

 private:
  using Summary = Inspection::ColumnSummary;

  // Each person's income repeats with them too, but has no more values than their identifier.
  static std::tuple<bool, bool, Count> rank(const Summary& column) {
    return {named_for(column.name) == NamedFor::person_key, column.left_out, column.values};
  }

  static bool is_sampling_weight(const Summary& column) {
    return column.role == ColumnRole::weight && named_weight(column.name) != NamedWeight::count;
  }

  static std::string remark(const Summary& column) {
    if (column.role == ColumnRole::category || column.role == ColumnRole::measure)
      return "# named as a personal detail";
    return fmt::format("# {}: {}", role_name(column.role), for_terminal(column.reason));
  }

  void add_person_and_weight() {
    if (person_ != nullptr) {
      text_ += fmt::format(
          "\n# Whose row it is, so that k and the bounds hold for people. It is not released.\n"
          "person = {}  {}\n",
          toml_string(person_->name), remark(*person_));
    }
    if (weight_ != nullptr) {
      text_ += fmt::format(
          "\n# A survey's weight: each line is one person, and gets the mean weight of its group.\n"
          "weight = {}\nweight-is = \"sampling\"\n",
          toml_string(weight_->name));
    } else if (reading_.contains("weight")) {
      text_ +=
          "\n# Say whether the weight counts equal rows or is a survey's: \"count\" or "
          "\"sampling\".\n"
          "# weight-is = \"count\"\n";
    } else if (const auto count = std::ranges::find(columns_, ColumnRole::weight, &Summary::role);
               count != columns_.end()) {
      // Taken for a count by mistake, it would let one person pass for k.
      text_ += fmt::format(
          "\n# If this column counts people who share a line, say so.\n"
          "# weight = {}\n# weight-is = \"count\"\n",
          toml_string(count->name));
    }
  }

  void add_column_lists() {
    constexpr std::size_t line_width = 96;
    std::string ignored;
    std::vector<std::string> known{"# known = ["};
    for (const std::string& name : reading_["ignore"]) ignored += fmt::format("  {},\n", name);
    reading_.erase("ignore");
    for (const Summary& column : columns_) {
      if (&column == person_ || &column == weight_) continue;
      const std::string name = toml_string(column.name) + ',';
      if (column.left_out || column.role == ColumnRole::free_text || is_sampling_weight(column) ||
          named_for(column.name) == NamedFor::personal_detail) {
        ignored += fmt::format("  {}  {}\n", name, remark(column));
      } else {
        if (known.size() == 1 || known.back().size() + name.size() >= line_width)
          known.emplace_back("#  ");
        known.back() += ' ' + name;
      }
    }
    text_ += fmt::format(
        "\n# Left out of the release.\nignore = [{}{}]\n"
        "\n# Released as they are. Move a column here only if no reader could know it of a "
        "person.\n"
        "keep = []\n"
        "\n# Every other column is taken as one that a reader may know, and is generalized as far "
        "as needed;\n"
        "# the fewer there are, the less is lost. List them, without a secret's own column, and a "
        "column\n"
        "# that this file does not name becomes an error, so that a new one never slips through.\n"
        "{}\n# ]\n",
        ignored.empty() ? "" : "\n", ignored, fmt::join(known, "\n"));
  }

  void add_finest() {
    std::vector<std::string> levels;
    for (const Summary& column : columns_) {
      if (column.usual_finest.empty()) continue;
      levels.push_back(toml_string(column.name) + " = " + toml_string(column.usual_finest));
    }
    if (levels.empty()) return;
    text_ +=
        fmt::format("\n# The level below which a column is never released.\n# finest = {{ {} }}\n",
                    fmt::join(levels, ", "));
  }

  std::span<const Summary> columns_;
  std::map<std::string, std::vector<std::string>> reading_;
  const Summary* person_ = nullptr;
  const Summary* weight_ = nullptr;
  std::string text_;
};

}  // namespace

std::string policy_draft(const Inspection& inspection, std::span<const Setting> reading) {
  return PolicyDraft(inspection, reading).text();
}

}  // namespace roughcut
