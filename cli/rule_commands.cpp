#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "report.hpp"
#include "roughcut/present/pages/rules_page.hpp"
#include "roughcut/present/rule_writer.hpp"
#include "roughcut/rules/mining.hpp"

namespace roughcut::cli {
namespace {

template <typename JobOptionsType, auto mine>
class MiningCommand : public Command {
 public:
  explicit MiningCommand(About about) : about_(std::move(about)) {}

  [[nodiscard]] About about() const override { return about_; }
  std::vector<Argument> arguments() override { return {input_.argument()}; }

  void declare(Options& options) override {
    options_.declare(options);
    input_.declare(options);
    output_.declare(options);
    report_.declare(options);
  }

  Status execute(Job& job) override {
    output_.open(input_.paths());
    report_.open(input_.paths(), {output_.path()});
    RuleWriter writer(output_.format(), output_.writer(), job);
    RulesPage page;
    const RuleStream stream = [&](const MinedRules& some) {
      writer.write_page(some);
      if (report_.wanted()) page.add_streamed(some);
    };
    const MinedRules result = mine(input_.load(job), options_, job, stream);
    report_.write([&] { return page.finish(result); });
    writer.finish(result);
    output_.commit();
    return Status::done;
  }

 private:
  About about_;
  JobOptionsType options_;
  Input input_;
  Output output_;
  Report report_;
};

}  // namespace

void add_rule_commands(Commands& commands) {
  commands.push_back(std::make_unique<MiningCommand<RulesOptions, mine_rules>>(Command::About{
      "rules",
      "Find the minimal rules that imply a value",
      {"rules clinic.csv --target hiv=yes --min-confidence 0.5",
       "rules census.csv --target income --taxonomies taxonomies/ --min-support 1% -o rules.csv",
       "rules sales.csv --baskets-by order,product --target milk --all --sort lift"}}));
  commands.push_back(std::make_unique<MiningCommand<DefaultsOptions, mine_defaults>>(Command::About{
      "defaults",
      "Find default rules: usually X, unless Y",
      {"defaults exceptions.csv --target d --weight n --min-confidence 0.55 --blocks",
       "defaults patients.csv --target outcome --projection age,smoker --min-support 20"}}));
}

}  // namespace roughcut::cli
