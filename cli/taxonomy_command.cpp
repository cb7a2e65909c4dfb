#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "roughcut/files/encoding.hpp"
#include "roughcut/files/text_file.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/present/inspection_text.hpp"
#include "roughcut/present/policy_draft.hpp"
#include "roughcut/present/taxonomy_text.hpp"
#include "roughcut/taxonomy/inspect.hpp"
#include "roughcut/taxonomy/propose.hpp"

namespace roughcut::cli {
namespace {

// A policy is finished by hand, and cannot be made again.
void refuse_losing_edits(const std::string& path, const std::string& draft) {
  if (!std::filesystem::is_regular_file(path)) return;
  if (const std::string present = read_text_file(path); !present.empty() && present != draft)
    throw InputError(path + " holds another policy; remove it, or give the draft another name");
}

class InspectCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"inspect",
            "Show how each column is read and its likely role, or draft a policy",
            {"inspect patients.csv", "inspect patients.csv --role ward=code",
             "inspect patients.csv -o policy.toml"}};
  }

  std::vector<Argument> arguments() override { return {input_.argument()}; }

  void declare(Options& options) override {
    options_.declare(reading_);
    input_.file.declare(reading_);
    for (const Option& option : reading_.all()) {
      options.custom({option.name, option.placeholder, option.help}, option.arity,
                     option.default_text, [this, &option](std::string_view text) {
                       option.set(text);
                       given_.push_back({option.name, std::string(text)});
                     });
    }
    output_.allow_policy();
    output_.declare(options);
  }

  Status execute(Job& job) override {
    output_.open(input_.paths());
    const Inspection inspection = inspect(input_.load(job).sheet, options_, job);
    const std::string text = output_.wants_policy() ? policy_draft(inspection, given_)
                                                    : inspection_text(inspection, output_.format());
    if (output_.wants_policy()) refuse_losing_edits(output_.path(), text);
    output_.write(text);
    output_.commit();
    return Status::done;
  }

 private:
  InspectOptions options_;
  Options reading_;
  std::vector<Setting> given_;  // Of those, for a policy to repeat.
  Input input_;
  Output output_;
};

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
    // --encoding holds for the taxonomy files too, when this one is read back.
    const bool is_file_to_edit = !output_.path().empty() && output_.format() != Format::json;
    write_hierarchy(hierarchy, output_.format(),
                    encoding_sink(is_file_to_edit ? input_.file.encoding : "", output_.writer()));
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
  commands.insert(commands.begin(), std::make_unique<InspectCommand>());
  commands.push_back(std::make_unique<TaxonomyCommand>());
}

}  // namespace roughcut::cli
