#include "roughcut/model/learn.hpp"

#include <set>

#include "roughcut/model/styles.hpp"
#include "roughcut/model/written_rules.hpp"

namespace roughcut {

void LearnOptions::declare(Options& options) {
  options.add({"target", "COL[=VALUE]",
               "The column to predict, or one value or taxonomy node against the rest"},
              target);
  options.choice(
      {"style", "",
       "A short ordered list, a weighted vote, default rules by confidence, or a scorecard"},
      style, style_names());
  options.repeated(
      {"class-weight", "LABEL=W", "Missing this label costs W times as much; or balanced"},
      class_weights);
  options.list({"increasing", "COLS", "For points and vote: the risk never falls as these rise"},
               increasing);
  options.list({"decreasing", "COLS", "For points and vote: the risk never rises as these rise"},
               decreasing);
  options.add({"from", "FILE.rules", "Take these rules as they are written, and count them afresh"},
              from);
  options.flag("extend", "With --from: keep those rules on top, and learn the rest", extend);
  options.add(
      {"min-support", "N", "The fewest rows behind a rule: a number, or a share such as 0.5%"},
      limits.min_support);
  options.add({"max-length", "N", "The most conditions in a rule"}, limits.max_length, 0);
  options.add({"max-rules", "N", "The most rules, besides the one that has no conditions"},
              limits.max_rules, 0);
  options.add({"min-confidence", "C", "For --style validity: the least confidence of a rule (0.8)"},
              min_confidence);
  cuts.declare(options);
  table.declare(options);
  options.choice(
      {"weight-is", "", "Whether --weight counts rows, or is a survey's and only relative"},
      weight_is, {"auto", "count", "sampling"});
}

Model learn(const Training& training, const LearnOptions& options, Job& job, bool announce) {
  Model model = learn_style(training, options, job, announce);
  model.missing = options.table.cells.missing;
  if (options.written)
    model.missing.insert(model.missing.end(), options.written->missing.begin(),
                         options.written->missing.end());
  std::set<std::string> listed;
  std::erase_if(model.missing,
                [&](const std::string& word) { return !listed.insert(word).second; });
  if (announce) notice_doubtful_rules(training, model, job);
  return model;
}

Model learn(const Dataset& data, const LearnOptions& options, Job& job) {
  return learn(read_training(data, options, job), options, job);
}

}  // namespace roughcut
