#include "roughcut/privacy/policy.hpp"

#include "roughcut/job/errors.hpp"

namespace roughcut {

void Policy::declare(Options& options) {
  options.repeated({"target", "COL[=VALUE]",
                    "What to protect: a value or taxonomy node, each value of a column, or a "
                    "basket item. Repeated, the values count as one set"},
                   target);
  options.add({"max-confidence", "SHARE",
               "The bound: no rule may imply the target with more confidence than this"},
              max_confidence);
  options.add({"k", "N", "No set of conditions may single out fewer rows than this"}, k, 1);
  options.add({"min-support", "ROWS|SHARE",
               "Rules that hold for fewer rows than this are not held to the bound"},
              min_support);
  options.add({"max-length", "N", "The most conditions, or basket items, that a reader may know"},
              max_length, 0);
  options.add({"person", "COL",
               "The column that says whose row it is. Then k and the bound hold for people too, "
               "and the column is not released"},
              person);
  options.list({"keep", "COLS", "Columns that no reader knows, which are released as they are"},
               keep);
}

Thresholds thresholds_of(const Policy& policy, Count rows) {
  if (policy.target.empty()) {
    throw InputError("say what to protect with --target, such as --target hiv=yes");
  }
  if (!policy.max_confidence) {
    throw InputError(
        "say how sure of the target a reader may become with --max-confidence, such as "
        "--max-confidence 0.2");
  }
  Thresholds thresholds{*policy.max_confidence, policy.k, policy.min_support.rows_of(rows)};
  if (policy.max_length) thresholds.max_length = static_cast<std::size_t>(*policy.max_length);
  return thresholds;
}

}  // namespace roughcut
