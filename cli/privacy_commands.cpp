#include <cstdio>
#include <optional>

#include "input.hpp"
#include "output.hpp"
#include "policy_option.hpp"
#include "report.hpp"
#include "roughcut/effects/effects.hpp"
#include "roughcut/files/text_file.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/present/privacy_json.hpp"
#include "roughcut/present/privacy_text.hpp"
#include "roughcut/privacy/apply.hpp"
#include "roughcut/privacy/hide.hpp"
#include "roughcut/store/plan_file.hpp"
#include "saved_file.hpp"

namespace roughcut::cli {
namespace {

template <typename Result>
using Presenter = std::string (*)(const Result&);

template <typename Result>
std::string presented(const Result& result, Format format, Presenter<Result> text,
                      Presenter<Result> csv, Presenter<Result> json) {
  return (format == Format::text ? text : format == Format::csv ? csv : json)(result);
}

void declare_release(Options& options, std::string& path, Format& format) {
  options.add({"output", "FILE", "The release, in the format that its name asks for"}, path);
  declare_format(options, format);
}

// The name that the release will have, and the checksum of its bytes.
MaybeFile signed_for(OutputFile& release) {
  MaybeFile file = signed_file(release.stage());
  if (file) file->name = release.path().filename().string();
  return file;
}

Report codebook_option() {
  return {"codebook",
          "Also write a page that explains the release, and may be handed over with it"};
}

// The files that no output may replace.
std::vector<std::filesystem::path> inputs_of(const Input& input, const Policy& policy) {
  std::vector<std::filesystem::path> paths = input.paths();
  if (!policy.file.empty()) paths.emplace_back(policy.file);
  return paths;
}

class AuditCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"audit",
            "Check whether a table gives away a sensitive value, and by which rules",
            {"audit clinic.csv --target hiv=yes --max-confidence 0.2",
             "audit stays.csv --policy policy.toml", "audit release.csv --k 10",
             "audit stays.csv --target dx1=042 --target dx2=042 --max-confidence 5% --person mrn",
             ("audit sales.csv --baskets-by order,product --target insulin --max-confidence 0.3 "
              "--max-length 2")}};
  }

  std::vector<Argument> arguments() override { return {input_.argument()}; }

  void declare(Options& options) override {
    Options own;
    options_.declare(own);
    input_.declare(own);
    policy_.declare(std::move(own), options);
    options.add({"source", "FILE",
                 "What DATA is a release of: also check that it is truthful, and give its loss"},
                source_path_);
    output_.declare(options);
    report_.declare(options);
  }

  Status execute(Job& job) override {
    policy_.read(options_.policy.file, job);
    std::vector<std::filesystem::path> inputs = inputs_of(input_, options_.policy);
    if (!source_path_.empty()) inputs.emplace_back(source_path_);
    output_.open(inputs);
    report_.open(inputs, {output_.path()});
    const Dataset data = input_.load(job);
    const AuditResult result =
        source_path_.empty()
            ? audit(data, options_, job)
            : audit_against_source(data, read_sheet(source_path_, input_.file, job), options_, job);
    report_.stage([&] { return audit_page(result, signed_file(input_.path)); });
    output_.write(presented(result, output_.format(), audit_text, audit_csv, audit_json));
    output_.commit();
    report_.commit();
    return result.passes() ? Status::done : Status::unsafe;
  }

 private:
  AuditOptions options_;
  PolicyOption policy_;
  Input input_;
  std::string source_path_;
  Output output_;
  Report report_;
};

class HideCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {
        "hide",
        "Generalize a table until it no longer gives away a sensitive value",
        {"hide clinic.csv --target hiv=yes --max-confidence 0.2 -o release.csv",
         "hide stays.csv --policy policy.toml -o release.csv",
         ("hide clinic.csv --target hiv=yes --max-confidence 0.2 --taxonomies taxonomies/ "
          "--global --plan plan.json -o release.csv"),
         "hide stays.csv --policy policy.toml --global --suppress 5% --plan plan.json",
         "hide stays.csv --target diagnosis --max-confidence 0.5 --person mrn -o release.xlsx"}};
  }
  std::vector<Argument> arguments() override { return {input_.argument()}; }

  void declare(Options& options) override {
    Options own;
    options_.declare(own);
    input_.declare(own);
    policy_.declare(std::move(own), options);
    options.add({"plan", "FILE", "Save the global rule set as JSON, for apply and export"},
                plan_path_);
    declare_release(options, release_path_, format_);
    report_.declare(options);
    codebook_.declare(options);
  }

  Status execute(Job& job) override {
    policy_.read(options_.audit.policy.file, job);
    if (release_path_.empty() && plan_path_.empty()) {
      refuse_unfit_for_hiding(input_.load(job), options_, job);
      throw InputError("say where the release goes with -o, such as -o release.csv");
    }
    open_files();
    report_.open(inputs(), {release_path_, plan_path_});
    codebook_.open(inputs(), {release_path_, plan_path_, report_.path()});
    options_.leave_room |= options_.suppress && plan_file_;
    if (format_ != Format::json) options_.listing = HideOptions::Listing::none;
    if (report_.wanted()) options_.listing = HideOptions::Listing::as_audit;
    const HideResult result = hide_and_measure(input_.load(job), options_, job);
    if (release_file_) write_sheet(result.release, *release_file_, job);
    if (plan_file_) plan_file_->write(plan_to_json(result.plan.value()));
    if (plan_file_) plan_file_->stage();
    const auto file = [&] { return release_file_ ? signed_for(*release_file_) : std::nullopt; };
    report_.stage([&] { return hide_page(result, file(), signed_file(input_.path)); });
    codebook_.stage([&] { return codebook_page(result, file()); });
    if (release_file_) release_file_->commit();
    if (plan_file_) plan_file_->commit();
    report_.commit();
    codebook_.commit();
    print_summary(presented(result, format_, hide_text, hide_csv, hide_json),
                  (release_file_ && release_file_->is_standard_output()) ||
                      (plan_file_ && plan_file_->is_standard_output()));
    if (!result.stopped_early) return Status::done;
    tell(
        "the release is safe, but the search is incomplete: the time limit ended "
        "it, and another may lose less; raise --time-limit");
    return Status::incomplete;
  }

 private:
  [[nodiscard]] std::vector<std::filesystem::path> inputs() const {
    return inputs_of(input_, options_.audit.policy);
  }

  void open_files() {
    const bool global =
        options_.global || input_.file.baskets || !options_.audit.baskets.by.empty();
    if (!plan_path_.empty() && !global) {
      throw InputError(
          "--plan needs --global, since a local release follows no single rule set; add --global, "
          "or leave out --plan");
    }
    if (!release_path_.empty()) {
      check_sheet_name(release_path_);
      release_file_.emplace(release_path_, inputs());
    }
    if (plan_path_.empty()) return;
    namespace fs = std::filesystem;
    if (release_file_ && fs::weakly_canonical(fs::absolute(plan_path_)) ==
                             fs::weakly_canonical(fs::absolute(release_path_))) {
      throw InputError("-o and --plan name the same file; give each a name of its own");
    }
    plan_file_.emplace(plan_path_, inputs());
  }

  HideOptions options_;
  PolicyOption policy_;
  Input input_;
  std::string release_path_;
  std::string plan_path_;
  Format format_ = Format::text;
  Report report_;
  Report codebook_ = codebook_option();
  std::optional<OutputFile> release_file_;
  std::optional<OutputFile> plan_file_;
};

class ApplyCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"apply",
            "Release new rows by a saved rule set, if the result is safe",
            {"apply plan.json next-year.csv -o release.csv"}};
  }
  std::vector<Argument> arguments() override {
    return {{"PLAN", "A rule set that hide --plan saved", &plan_path_}, input_.argument()};
  }

  void declare(Options& options) override {
    options_.declare(options);
    input_.file.declare(options);
    declare_release(options, release_path_, format_);
    report_.declare(options);
    codebook_.declare(options);
  }

  Status execute(Job& job) override {
    if (release_path_.empty()) {
      throw InputError("say where the release goes with -o, such as -o release.csv");
    }
    check_sheet_name(release_path_);
    const std::vector<std::filesystem::path> inputs{plan_path_, input_.path};
    OutputFile file(release_path_, inputs);
    report_.open(inputs, {release_path_});
    codebook_.open(inputs, {release_path_, report_.path()});
    const Plan plan = plan_from_json(read_saved_file(plan_path_), plan_path_);
    input_.file.baskets |= plan.baskets && plan.baskets_by.empty();
    const ApplyResult result =
        apply_plan(plan, read_sheet(input_.path, input_.file, job), options_, job);
    write_sheet(result.release, file, job);
    report_.stage([&] { return apply_page(result, signed_for(file), signed_file(input_.path)); });
    codebook_.stage([&] { return codebook_page(result, plan, signed_for(file)); });
    file.commit();
    report_.commit();
    codebook_.commit();
    print_summary(presented(result, format_, apply_text, apply_csv, apply_json),
                  file.is_standard_output());
    return Status::done;
  }

 private:
  ApplyOptions options_;
  std::string plan_path_;
  Input input_;
  std::string release_path_;
  Format format_ = Format::text;
  Report report_;
  Report codebook_ = codebook_option();
};

}  // namespace

void add_privacy_commands(Commands& commands) {
  commands.push_back(std::make_unique<AuditCommand>());
  commands.push_back(std::make_unique<HideCommand>());
  commands.push_back(std::make_unique<ApplyCommand>());
}

}  // namespace roughcut::cli
