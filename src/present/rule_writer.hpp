#pragma once

#include <optional>

#include "roughcut/present/rule_lines.hpp"
#include "roughcut/rules/listing.hpp"

namespace roughcut {

/// Writes the result of `rules` or `defaults`: a sentence or a CSV row for each rule, or a JSON
/// array of objects.
class RuleWriter {
 public:
  RuleWriter(Format format, Write write, Job& job)
      : format_(format), write_(std::move(write)), job_(job) {}

  /// Serves as the job's RuleStream.
  void write_page(const MinedRules& page);
  /// Writes the rules that the result still holds, and ends the output.
  void finish(const MinedRules& result);

 private:
  Format format_;
  Write write_;
  Job& job_;
  Vocabulary vocabulary_;
  std::optional<RuleLines> lines_;
  std::size_t written_ = 0;
};

}  // namespace roughcut
