#include "output.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <map>

#include "roughcut/job/errors.hpp"
#include "roughcut/table/folding.hpp"

namespace roughcut::cli {

std::string extension_of(const std::string& path) {
  return folded(std::filesystem::path(path).extension().string());
}

void declare_format(Options& options, Format& format) {
  options.choice({"format", "", "The shape of standard output"}, format, {"text", "csv", "json"});
}

void print_summary(const std::string& summary, bool output_is_taken) {
  if (!output_is_taken) return print(summary);
  std::fputs(summary.c_str(), stderr);
}

std::optional<Format> format_named(const std::string& path, Format usual) {
  const std::map<std::string, Format> formats{
      {"", usual}, {".txt", Format::text}, {".csv", Format::csv}, {".json", Format::json}};
  const auto named = formats.find(extension_of(path));
  return named == formats.end() ? std::nullopt : std::optional(named->second);
}

void Output::declare(Options& options) {
  declare_format(options, format_);
  options.add({"output", "FILE", "Write to this " + extensions() + " file instead"}, path_);
}

void Output::open(std::span<const std::filesystem::path> inputs) {
  if (path_.empty() || path_ == "-") return;
  has_own_extension_ = !own_extension_.empty() && extension_of(path_) == own_extension_;
  const std::optional<Format> named =
      has_own_extension_ ? Format::text : format_named(path_, format_);
  if (!named) {
    throw InputError(fmt::format("-o {}: the name must end in {}", path_, extensions()));
  }
  format_ = *named;
  file_.emplace(path_, inputs);
}

void Output::write(std::string_view text) {
  file_ ? file_->write(text) : print(text);
}

void Output::commit() {
  if (file_) file_->commit();
}

}  // namespace roughcut::cli
