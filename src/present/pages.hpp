#pragma once

#include <filesystem>
#include <optional>
#include <string>

/// Reports. Each function turns a result into one HTML page, which needs nothing else and makes no
/// requests. A result that was only counted has nothing to show, and is an InputError.
namespace roughcut {

struct MinedRules;
struct Lattice;
struct Reducts;
struct Model;
struct Evaluation;
struct AuditResult;
struct HideResult;
struct ApplyResult;

/// For rules that are streamed, see RulesPage.
std::string rules_page(const MinedRules& result);
std::string lattice_page(const Lattice& result);
std::string reducts_page(const Reducts& result);
std::string model_page(const Model& model);
std::string evaluation_page(const Evaluation& evaluation);
std::string audit_page(const AuditResult& result);

/// The file that a release was written to.
struct ReleaseFile {
  std::string name;
  std::string sha256;  ///< In hexadecimal, as `sha256sum` prints it.
};

/// Reads the file back. Nothing for a pipe or a device, which cannot be.
std::optional<ReleaseFile> release_file(const std::filesystem::path& path);

std::string hide_page(const HideResult& result, const std::optional<ReleaseFile>& file = {});
std::string apply_page(const ApplyResult& result, const std::optional<ReleaseFile>& file = {});

}  // namespace roughcut
