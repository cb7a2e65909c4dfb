#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "report.hpp"
#include "roughcut/job/errors.hpp"
#include "roughcut/model/evaluate.hpp"
#include "roughcut/present/evaluation_text.hpp"
#include "roughcut/present/model_text.hpp"
#include "roughcut/present/predictions_text.hpp"
#include "roughcut/rules/rule_parser.hpp"
#include "roughcut/store/model_file.hpp"
#include "saved_file.hpp"

namespace roughcut::cli {
namespace {

Model load_model(const std::string& path) {
  if (extension_of(path) == ".rules") {
    throw InputError(path +
                     " holds rules, which become a model once they are counted on labelled rows: " +
                     "learn DATA --from " + path + " -o MODEL.json");
  }
  return model_from_json(read_saved_file(path), path);
}

/// Reads the rules that --from names.
LearnOptions with_written_rules(LearnOptions options) {
  if (!options.from.empty())
    options.written = parse_rules(read_saved_file(options.from), options.from);
  return options;
}

std::vector<std::filesystem::path> files_read(const Input& input, const LearnOptions& options) {
  std::vector<std::filesystem::path> paths = input.paths();
  if (!options.from.empty()) paths.emplace_back(options.from);
  return paths;
}

class LearnCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"learn",
            "Learn a model that classifies rows, even with values missing",
            {"learn patients.csv --target outcome -o model.json",
             "learn claims.csv --target fraud --style points --increasing amount -o fraud.rules",
             "learn claims.csv --target fraud --from fraud.rules -o model.json",
             "learn noisy.csv --target d --weight n --style validity -o model.json"}};
  }
  std::vector<Argument> arguments() override { return {input_.argument()}; }

  void declare(Options& options) override {
    options_.declare(options);
    input_.declare(options);
    declare_format(options, format_);
    options.add(
        {"output", "MODEL.json", "Save the model to this file; to FILE.rules, its rules to edit"},
        path_);
    report_.declare(options);
  }

  Status execute(Job& job) override {
    std::optional<OutputFile> file;
    const std::vector<std::filesystem::path> inputs = files_read(input_, options_);
    if (!path_.empty()) file.emplace(path_, inputs);
    report_.open(inputs, {path_});
    const LearnOptions options = with_written_rules(options_);
    const Model model = learn(input_.load(job), options, job);
    report_.stage([&] { return model_page(model); });
    if (file) {
      const bool as_rules = extension_of(path_) == ".rules";
      file->write(as_rules ? model_rules_text(model) : model_to_json(model));
      file->commit();
    } else {
      job.notice("the model is not saved; to keep it, add -o MODEL.json");
    }
    report_.commit();
    print_summary(model_text(model, format_), file && file->is_standard_output());
    return Status::done;
  }

 private:
  LearnOptions options_;
  Input input_;
  Format format_ = Format::text;
  std::string path_;
  Report report_;
};

class PredictCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"predict",
            "Label each row with a saved model",
            {"predict model.json new.csv --with id --probabilities -o predictions.csv",
             "predict model.json new.csv --explain --format text",
             "predict model.json new.parquet --min-confidence 0.9 -o predictions.parquet"}};
  }
  std::vector<Argument> arguments() override {
    return {{"MODEL", "A model that learn saved", &model_path_}, input_.argument()};
  }

  void declare(Options& options) override {
    options_.declare(options);
    input_.file.declare(options);
    declare_format(options, format_);
    options.add(
        {"output", "FILE", "Write to this .csv, .json, .txt, .parquet or .xlsx file instead"},
        path_);
  }

  Status execute(Job& job) override {
    const std::optional<Format> named = format_named(path_, format_);
    if (!named) check_sheet_name(path_);
    std::optional<OutputFile> file;
    if (!path_.empty() && path_ != "-")
      file.emplace(path_, std::vector<std::filesystem::path>{model_path_, input_.path});
    const Model model = load_model(model_path_);
    input_.file.keep_empty_rows = true;
    const Predictions predictions =
        predict(model, read_sheet(input_.path, input_.file, job), options_, job);
    if (!file) {
      write_predictions(model, predictions, format_, print, job);
      return Status::done;
    }
    if (!named) {
      write_sheet(predictions_sheet(model, predictions), *file, job);
    } else {
      write_predictions(
          model, predictions, *named, [&](std::string_view text) { file->write(text); }, job);
    }
    file->commit();
    return Status::done;
  }

 private:
  PredictOptions options_;
  std::string model_path_;
  Input input_;
  Format format_ = Format::csv;
  std::string path_;
};

class EvaluateCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"evaluate",
            "Cross-validate a style of model, or test a model",
            {"evaluate patients.csv --target outcome --style vote",
             "evaluate 2023.csv --target outcome --test 2024.csv", "evaluate model.json 2024.csv"}};
  }
  std::vector<Argument> arguments() override {
    return {{"DATA", "Labelled rows to learn from, or a saved model", &input_.path},
            {"TEST", "After a model: labelled rows to test it on", &after_model_, false}};
  }

  void declare(Options& options) override {
    options_.declare(options);
    options.add({"test", "FILE", "Test on these rows instead of cross-validating"}, test_);
    input_.declare(options);
    output_.declare(options);
    report_.declare(options);
  }

  Status execute(Job& job) override {
    if (!after_model_.empty() && !test_.empty())
      throw InputError("give the test rows once: TEST or --test");
    const std::string& test = test_.empty() ? after_model_ : test_;
    std::vector<std::filesystem::path> inputs = files_read(input_, options_.learn);
    if (!test.empty()) inputs.emplace_back(test);
    output_.open(inputs);
    report_.open(inputs, {output_.path()});
    options_.learn = with_written_rules(std::move(options_.learn));
    const Evaluation evaluation = test.empty() ? cross_validate(job) : test_on(test, job);
    report_.stage([&] { return evaluation_page(evaluation); });
    output_.write(evaluation_text(evaluation, output_.format()));
    output_.commit();
    report_.commit();
    return Status::done;
  }

 private:
  [[nodiscard]] bool learns() const {
    return !options_.learn.target.empty() || options_.learn.written;
  }

  Evaluation cross_validate(Job& job) const {
    if (!learns()) {
      throw InputError(
          "evaluate takes DATA --target COL to cross-validate, or MODEL.json DATA to test a model");
    }
    return evaluate(input_.load(job), options_, job);
  }

  Evaluation test_on(const std::string& test, Job& job) const {
    const bool is_saved = test_.empty() || !learns();
    const Model model =
        is_saved ? load_model(input_.path) : learn(input_.load(job), options_.learn, job);
    return evaluate(model, read_sheet(test, input_.file, job), options_, job);
  }

  EvaluateOptions options_;
  Input input_;
  std::string after_model_;
  std::string test_;
  Output output_;
  Report report_;
};

}  // namespace

void add_model_commands(Commands& commands) {
  commands.push_back(std::make_unique<LearnCommand>());
  commands.push_back(std::make_unique<PredictCommand>());
  commands.push_back(std::make_unique<EvaluateCommand>());
}

}  // namespace roughcut::cli
