#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <ranges>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/version.hpp"
#include "roughcut/table/names.hpp"
#include "terminal.hpp"

namespace roughcut::cli {
namespace {

constexpr const char* closing_help =
    "Examples:\n"
    "  roughcut defaults patients.csv --target outcome --blocks\n"
    "  roughcut hide clinic.csv --target hiv=yes --max-confidence 0.2 -o release.csv\n"
    "\n"
    "`roughcut COMMAND --help` lists a command's options.\n"
    "Exit status: 0 done, 1 unsafe, 2 bad input or usage, 3 stopped by a limit.";

void add_option(CLI::App& app, const Option& option) {
  const std::string names = (option.name == "output" ? "-o,--" : "--") + option.name;
  if (option.arity == Option::Arity::flag) {
    app.add_flag_callback(names, [option] { option.set("true"); }, option.help);
    return;
  }
  const CLI::callback_t set_each = [option](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (option.arity != Option::Arity::list || value.empty()) {
        option.set(value);
        continue;
      }
      for (const auto part : std::views::split(value, ',')) option.set({part.begin(), part.end()});
    }
    return true;
  };
  const std::string help = option.default_text.empty()
                               ? option.help
                               : fmt::format("{} (default: {})", option.help, option.default_text);
  CLI::Option* const added = app.add_option(names, set_each, help)->option_text(option.placeholder);
  if (option.arity != Option::Arity::one) added->take_all();
}

CLI::App* add_command(CLI::App& program, Command& command, CommonOptions& common) {
  const Command::About about = command.about();
  CLI::App* const app = program.add_subcommand(about.name, about.summary)->group("Commands");
  for (const Argument& argument : command.arguments()) {
    app->add_option(argument.name, *argument.field, argument.help)
        ->required(argument.required)
        ->option_text(" ");
  }
  Options options;
  command.declare(options);
  common.job.declare(options);
  options.flag("quiet", "Drop notices; errors are still shown", common.quiet);
  for (const Option& option : options.all()) add_option(*app, option);

  std::string examples = "Examples:";
  for (const std::string& example : about.examples) examples += "\n  roughcut " + example;
  app->footer(examples);
  return app;
}

// CLI11 would only say that the word was not expected.
void refuse_extra_words(const CLI::App& app) {
  const std::vector<std::string> extra = app.remaining();
  if (extra.empty()) return;
  const std::string word = extra[0].substr(0, extra[0].find('='));
  const bool is_option = word.starts_with('-');
  Strings known;
  if (is_option) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  if (word == "--baskets-by") {
    throw InputError(app.get_name() +
                     " reads a table, not baskets; `findings`, `rules`, `check`, `audit` and "
                     "`hide` take --baskets-by");
  }
  const auto nearest = nearest_name(word, known);
  const char* const fault = is_option       ? "unknown option"
                            : known.empty() ? "unexpected word"
                                            : "unknown command";
  throw InputError(
      fmt::format("{} {}; {}", fault, in_quotes(is_option ? word : extra[0]),
                  nearest ? fmt::format("did you mean '{}'?", known[*nearest]) : "see --help"));
}

}  // namespace

Command* parse_command_line(std::span<char*> words, const Commands& commands,
                            CommonOptions& common) {
  CLI::App program("What in this data implies that value?", "roughcut");
  program.set_version_flag("--version", fmt::format("roughcut {}", version()));
  program.allow_extras()->require_subcommand(0, 1);
  program.get_formatter()->column_width(32);
  program.get_formatter()->enable_footer_formatting(false);
  std::vector<CLI::App*> apps;
  apps.reserve(commands.size());
  for (const auto& command : commands) apps.push_back(add_command(program, *command, common));
  program.footer(closing_help);

  try {
    program.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    program.exit(request, answer);
    print(answer.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }

  refuse_extra_words(program);
  for (std::size_t at = 0; at < apps.size(); ++at) {
    if (!apps[at]->parsed()) continue;
    refuse_extra_words(*apps[at]);
    return commands[at].get();
  }
  throw InputError("name a command\n" + program.help());
}

}  // namespace roughcut::cli
