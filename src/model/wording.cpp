#include "roughcut/model/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace roughcut {
namespace {

std::string relation(std::string_view left, std::string_view sign, std::string_view right,
                     Wording wording) {
  const std::string_view space = wording == Wording::spoken ? " " : "";
  return fmt::format("{1}{0}{2}{0}{3}", space, left, sign, right);
}

std::string range_text(const Feature& feature, const Check& check, Wording wording) {
  const bool has_low = check.low != -Check::unbounded;
  const bool has_high = check.high != Check::unbounded;
  if (!has_low && !has_high) return feature.name + " is known";
  if (!has_high) return relation(feature.name, ">=", bound_text(feature.kind, check.low), wording);
  const std::string below =
      relation(feature.name, "<", bound_text(feature.kind, check.high), wording);
  return has_low ? relation(bound_text(feature.kind, check.low), "<=", below, wording) : below;
}

/// In a list, a value that holds the list's own punctuation is quoted.
std::string member_text(const std::string& value) {
  const bool plain =
      value.find_first_of(",{}") == std::string::npos && !value.starts_with("any but ");
  return plain ? value : fmt::format("\"{}\"", value);
}

std::string set_text(const Feature& feature, const Check& check) {
  const std::size_t left_out = feature.values.size() - check.values.size();
  if (left_out == 0) return feature.name + " is known";
  const bool by_exception = written_by_exception(check.values.size(), left_out);
  std::vector<std::string> members;
  if (by_exception) {
    for (Code value = 0; value < feature.values.size(); ++value) {
      if (!std::ranges::binary_search(check.values, value))
        members.push_back(member_text(feature.values[value]));
    }
  } else {
    for (const Code value : check.values) members.push_back(member_text(feature.values[value]));
  }
  return fmt::format("{} in {{{}{}}}", feature.name, by_exception ? "any but " : "",
                     fmt::join(members, ", "));
}

}  // namespace

std::string check_text(const Model& model, const Check& check, Wording wording) {
  const Feature& feature = model.features[check.feature];
  if (check.is_range()) return range_text(feature, check, wording);
  if (!check.node.empty()) return relation(feature.name, "=", check.node, wording);
  if (check.values.size() > 1) return set_text(feature, check);
  return relation(feature.name, "=", feature.values[check.values.front()], wording);
}

std::string checks_text(const Model& model, const Checks& checks, Wording wording) {
  std::string text;
  for (const Check& check : checks) {
    if (!text.empty()) text += wording == Wording::spoken ? " AND " : " & ";
    text += check_text(model, check, wording);
  }
  return text;
}

std::string label_text(const Model& model, Code label, Wording wording) {
  return relation(model.target.name, "=", model.target.values[label], wording);
}

std::string conclusion_text(const Model& model, const ModelRule& rule, Wording wording) {
  return relation(model.target.name, rule.is_against() ? "!=" : "=",
                  model.target.values[rule.label], wording);
}

std::string rule_name(const Model& model, const ModelRule& rule, Wording wording) {
  const std::string conditions = checks_text(model, rule.conditions, wording);
  const std::string label = conclusion_text(model, rule, wording);
  if (wording == Wording::compact) {
    return fmt::format("{} => {}", conditions.empty() ? "(default)" : conditions, label);
  }
  if (!conditions.empty()) return fmt::format("IF {} THEN {}", conditions, label);
  return (model.style == Style::vote || model.rules.size() == 1 ? "BY DEFAULT " : "OTHERWISE ") +
         label;
}

std::string blocks_text(const Model& model, const ModelRule& rule, Wording wording) {
  const bool spoken = wording == Wording::spoken;
  std::string text;
  for (const Checks& block : rule.blocks) {
    if (!text.empty()) text += spoken ? " OR " : " | ";
    const std::string checks = checks_text(model, block, wording);
    text += spoken && block.size() > 1 && rule.blocks.size() > 1 ? "(" + checks + ")" : checks;
  }
  return text;
}

std::string rule_text(const Model& model, const ModelRule& rule, Wording wording) {
  std::string text = rule_name(model, rule, wording);
  if (rule.blocks.empty()) return text;
  return text + (wording == Wording::spoken ? " UNLESS " : " unless ") +
         blocks_text(model, rule, wording);
}

}  // namespace roughcut
