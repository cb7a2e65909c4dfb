#include "roughcut/privacy/plan.hpp"

#include <algorithm>
#include <set>

namespace roughcut {

std::set<std::string> ColumnPlan::labels() const {
  std::set<std::string> all{std::string(root_label), missing.value_or("")};
  for (const Value& rule : values) all.insert(rule.label);
  for (const Range& rule : ranges) all.insert(rule.label);
  for (const Prefix& rule : prefixes) all.insert(rule.label);
  return all;
}

Target::Conclusion SecretPlan::wording() const {
  Target::Conclusion conclusion;
  for (const Part& part : parts) {
    for (const std::string& name : part.named) {
      conclusion.parts.push_back({part.column, name});
      if (std::ranges::count(part.patterns, name, &ValuePattern::text) > 0) {
        conclusion.patterns.push_back(conclusion.parts.back());
      }
    }
  }
  return conclusion;
}

std::size_t Plan::place_of(const SecretPlan::Part& part) const {
  return baskets ? 0 : std::ranges::find(columns, part.column, &ColumnPlan::name) - columns.begin();
}

std::vector<std::vector<ValuePattern>> Plan::patterns_by_column() const {
  std::vector<std::vector<ValuePattern>> patterns(columns.size());
  for (const SecretPlan& secret : secrets) {
    for (const SecretPlan::Part& part : secret.parts) {
      std::vector<ValuePattern>& own = patterns[place_of(part)];
      own.insert(own.end(), part.patterns.begin(), part.patterns.end());
    }
  }
  return patterns;
}

void Plan::gather_target_values() {
  for (ColumnPlan& column : columns) column.target_values.clear();
  for (const SecretPlan& secret : secrets) {
    for (const SecretPlan::Part& part : secret.parts) {
      std::vector<std::string>& all = columns[place_of(part)].target_values;
      std::set<std::string> values(all.begin(), all.end());
      values.insert(part.values.begin(), part.values.end());
      all.assign(values.begin(), values.end());
    }
  }
}

}  // namespace roughcut
