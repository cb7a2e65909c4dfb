#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roughcut/job/fraction.hpp"

namespace roughcut {

/// One option of a job, bound to a field of that job's options struct.
struct Option {
  enum class Arity {
    flag,      ///< Takes no value; `set` receives "true" or "false".
    one,       ///< One value.
    repeated,  ///< May be given many times.
    list,      ///< Repeated, and on the command line also separated by commas.
  };

  std::string name;         ///< As on the command line, without the dashes: `min-support`.
  std::string placeholder;  ///< Stands for the value in help: `COL`.
  std::string help;
  std::string default_text;
  Arity arity = Arity::one;
  std::function<void(std::string_view)> set;  ///< Throws InputError on a bad value.
};

/// The options of a job. Each options struct lists its fields once, in `declare(Options&)`, and
/// every interface fills them from text through this list, so that all share their names,
/// defaults and messages. The list refers to the fields, and must not outlive them.
class Options {
 public:
  /// How an option is shown in help.
  struct About {
    std::string name;
    std::string placeholder;
    std::string help;
  };

  void flag(std::string name, std::string help, bool& field);
  void add(About about, std::string& field);
  void add(About about, Count& field, Count least);
  void add(About about, std::optional<Count>& field, Count least);
  /// A finite number that is not negative.
  void add(About about, double& field);
  void add(About about, std::optional<double>& field);
  void add(About about, Fraction& field);
  void add(About about, std::optional<Fraction>& field);
  void add(About about, Support& field);
  void add(About about, std::optional<Support>& field);
  void repeated(About about, std::vector<std::string>& field);
  void list(About about, std::vector<std::string>& field);
  /// Anything else. `set` throws InputError on a bad value.
  void custom(About about, Option::Arity arity, std::string default_text,
              std::function<void(std::string_view)> set);

  /// One of `names`, which are in the order of the enumerators.
  template <typename Enum>
  void choice(About about, Enum& field, const std::vector<std::string>& names) {
    add_choice(std::move(about), names, static_cast<std::size_t>(field),
               [&field](std::size_t index) { field = static_cast<Enum>(index); });
  }

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }
  /// Sets an option by name. Throws InputError if there is none of that name.
  void set(std::string_view name, std::string_view value) const;

 private:
  void add_choice(About about, const std::vector<std::string>& names, std::size_t current,
                  std::function<void(std::size_t)> set);
  template <typename Field, typename Parse>
  void add_parsed(About about, Field& field, std::string default_text, std::string expected,
                  Parse parse);

  std::vector<Option> options_;
};

}  // namespace roughcut
