#include "roughcut/rules/mining_options.hpp"

namespace roughcut {

void MiningOptions::declare(Options& options) {
  question.declare_target(options);
  options.add({"min-support", "ROWS|SHARE",
               "Least count of a rule, such as 20 or 0.5% (default: list the 100 largest)"},
              min_support);
  options.add({"min-confidence", "SHARE", "Least confidence of a rule"}, min_confidence);
  options.add({"max-length", "N", "Most conditions in a rule"}, max_length, 0);
  options.add({"top", "N", "List only the N best rules"}, top, 1);
  options.flag("count", "Give only the number of rules", count);
  options.list({"must-use", "COLS", "Keep the rules that use each of these columns, or items"},
               must_use);
  options.list({"must-not-use", "COLS", "Columns, or items, that no condition may use"},
               must_not_use);
  measures.declare(options);
  question.declare_reading(options);
}

void RulesOptions::declare(Options& options) {
  mining.declare(options);
  options.flag("all", "Every rule that reaches the thresholds, not only the minimal ones", all);
  baskets.declare(options);
}

void DefaultsOptions::declare(Options& options) {
  mining.declare(options);
  options.flag("blocks", "Give each rule's exceptions", blocks);
  options.custom({"projection", "COLS", "Only the rules of the projection on these columns"},
                 Option::Arity::list, "", [this](std::string_view column) {
                   if (!projection) projection.emplace();
                   if (!column.empty()) projection->emplace_back(column);
                 });
}

}  // namespace roughcut
