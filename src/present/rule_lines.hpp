#pragma once

#include <string>

#include "roughcut/present/format.hpp"
#include "roughcut/rules/rule_table.hpp"
#include "roughcut/rules/wording.hpp"

namespace roughcut {

/// Writes single rules: as a sentence, a CSV row or a JSON object, each without a line end.
class RuleLines {
 public:
  /// It refers to the vocabulary.
  RuleLines(const Vocabulary& vocabulary, Format format);

  /// The CSV header for a table with these measures and blocks.
  static std::string csv_header(const RuleTable& table);

  /// `IF a = 1 THEN d = 1 (90.9%, 50 of 55) UNLESS c = 1`
  void append(std::string& out, const RuleTable& table, std::size_t index) const;

 private:
  void append_sentence(std::string& out, const RuleTable& table, std::size_t index) const;
  void append_record(std::string& out, const RuleTable& table, std::size_t index) const;

  const Vocabulary& vocabulary_;
  Format format_;
  Phrases phrases_;
};

}  // namespace roughcut
