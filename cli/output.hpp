#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "roughcut/files/output_file.hpp"
#include "roughcut/job/options.hpp"
#include "roughcut/present/format.hpp"
#include "terminal.hpp"

namespace roughcut::cli {

/// Declares --format alone, for commands whose -o is a model or a release.
void declare_format(Options& options, Format& format);

/// To standard error if a file went to standard output, since it must not run on from that.
void print_summary(const std::string& summary, bool output_is_taken);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// The format that the name's extension asks for: `usual` if it has none, and nothing for another.
std::optional<Format> format_named(const std::string& path, Format usual);

/// Where a command's result goes: standard output in --format, or the file that -o names.
class Output {
 public:
  /// Before `declare`, for a command that can write a `.rules` file.
  void allow_rules() { own_extension_ = ".rules"; }
  /// The same, for a `.toml` file.
  void allow_policy() { own_extension_ = ".toml"; }
  void declare(Options& options);

  /// Call it before the work, so that a name that cannot be used is refused at once.
  void open(std::span<const std::filesystem::path> inputs);
  [[nodiscard]] Format format() const { return format_; }
  /// The name ends in `.rules`, which overrules the format.
  [[nodiscard]] bool wants_rules() const {
    return has_own_extension_ && own_extension_ == ".rules";
  }
  [[nodiscard]] bool wants_policy() const {
    return has_own_extension_ && own_extension_ == ".toml";
  }
  /// Empty for standard output.
  [[nodiscard]] const std::string& path() const { return path_; }
  void write(std::string_view text);
  Write writer() {
    return [this](std::string_view text) { write(text); };
  }
  /// Gives the file its name. Without this call no file appears.
  void commit();

 private:
  [[nodiscard]] std::string extensions() const {
    return own_extension_.empty() ? ".txt, .csv or .json"
                                  : ".txt, .csv, .json or " + own_extension_;
  }

  std::string own_extension_;
  bool has_own_extension_ = false;
  Format format_ = Format::text;
  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace roughcut::cli
