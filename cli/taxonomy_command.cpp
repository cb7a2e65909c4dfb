#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "roughcut/present/taxonomy_text.hpp"
#include "roughcut/taxonomy/propose.hpp"

namespace roughcut::cli {
namespace {

class TaxonomyCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"taxonomy",
            "Print the taxonomy that would be built for a column, as a file to edit",
            {"taxonomy patients.csv age", "taxonomy patients.csv zip -o taxonomies/zip.csv"}};
  }

  std::vector<Argument> arguments() override {
    return {input_.argument(), {"COL", "The column", &options_.column}};
  }

  void declare(Options& options) override {
    options_.declare(options);
    input_.file.declare(options);
    output_.declare(options);
  }

  Status execute(Job& job) override {
    output_.open(input_.paths());
    const Hierarchy hierarchy = propose_taxonomy(input_.load(job).sheet, options_, job);
    write_hierarchy(hierarchy, output_.format(), output_.writer());
    output_.commit();
    return Status::done;
  }

 private:
  ProposeOptions options_;
  Input input_;
  Output output_;
};

}  // namespace

void add_taxonomy_command(Commands& commands) {
  commands.push_back(std::make_unique<TaxonomyCommand>());
}

}  // namespace roughcut::cli
