#pragma once

#include "roughcut/model/learners/draft.hpp"
#include "roughcut/model/learners/literal_search.hpp"

namespace roughcut::learners {

/// Finds a rule that fits some evidence, by adding, replacing and dropping one literal at a time.
/// The list search and the booster use it; they differ in what they count as evidence and as merit.
class RuleSearch {
 public:
  RuleSearch(const Sample& sample, Weigher& weigher, const DraftLimits& limits, Job& job);

  /// Adds the best literal for as long as that pays. Empty if even the first does not. The rule
  /// has the support that the limits ask for, among the rows of `label`.
  Literals grow(const Evidence& evidence, const Merit& merit, Code label, std::size_t max_length);

  /// Changes the rule until no one change pays. It may lose its support.
  void polish(Draft& draft, const Evidence& evidence, const Merit& merit);

  /// Gives the rule one more block, of several conditions, if one pays.
  void add_block(Draft& draft, const Evidence& evidence, const Merit& merit);

  [[nodiscard]] double price(const Draft& draft, const Merit& merit) const;
  [[nodiscard]] std::uint64_t effort() const { return literals_.effort(); }
  LiteralSearch& literals() { return literals_; }

 private:
  /// What a list of literals may become.
  struct Room {
    std::size_t length = 0;
    bool allow_unless = true;
    std::optional<Code> supported_label;
  };

  Literals grow(const Evidence& evidence, const Merit& merit, const Room& room);
  void polish(Literals& literals, const Evidence& evidence, const Merit& merit, const Room& room);
  bool revise(Literals& literals, std::size_t place, const Merit& merit, const Room& room);
  void polish_blocks(Draft& draft, const Evidence& evidence, const Merit& merit);
  const Evidence& evidence_for_block(const Draft& draft, const Evidence& evidence);
  [[nodiscard]] double price(const Literals& literals, const Merit& merit) const;

  const Sample& sample_;
  const DraftLimits& limits_;
  LiteralSearch literals_;
  Evidence narrowed_;
  Evidence part_;
};

}  // namespace roughcut::learners
