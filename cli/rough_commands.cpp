#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "report.hpp"
#include "roughcut/present/lattice_writer.hpp"
#include "roughcut/present/reducts_writer.hpp"

namespace roughcut::cli {
namespace {

template <typename OwnOptions>
class RoughCommand : public Command {
 public:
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
    run(input_.load(job), job);
    output_.commit();
    return Status::done;
  }

 protected:
  virtual void run(const Dataset& data, Job& job) = 0;

  OwnOptions options_;
  Input input_;
  Output output_;
  Report report_;
};

class LatticeCommand : public RoughCommand<LatticeOptions> {
  [[nodiscard]] About about() const override {
    return {"lattice",
            "Walk the projections of a table: their cuts, classes and new default rules",
            {"lattice exceptions.csv --target d --weight n --min-confidence 0.55",
             "lattice patients.csv --target outcome --projection age,smoker,ward"}};
  }

  void run(const Dataset& data, Job& job) override {
    const Lattice result = find_lattice(data, options_, job);
    report_.write([&] { return lattice_page(result); });
    write_lattice(result, output_.format(), output_.writer(), job);
  }
};

class ReductsCommand : public RoughCommand<ReductsOptions> {
  [[nodiscard]] About about() const override {
    return {"reducts",
            "Find the smallest sets of columns that tell as much as all of them",
            {"reducts patients.csv --target outcome",
             "reducts patients.csv --target outcome --max-length 5 --all -o reducts.csv",
             "reducts patients.csv --target outcome --rows --format json"}};
  }

  void run(const Dataset& data, Job& job) override {
    const Reducts result = find_reducts(data, options_, job);
    report_.write([&] { return reducts_page(result); });
    write_reducts(result, output_.format(), output_.writer());
  }
};

}  // namespace

void add_rough_commands(Commands& commands) {
  commands.push_back(std::make_unique<LatticeCommand>());
  commands.push_back(std::make_unique<ReductsCommand>());
}

}  // namespace roughcut::cli
