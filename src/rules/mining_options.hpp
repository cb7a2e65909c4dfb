#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roughcut/rules/question.hpp"
#include "roughcut/rules/rule_table.hpp"

namespace roughcut {

/// How many rules are listed when neither --min-support nor --top says.
inline constexpr Count default_top = 100;

/// What `rules` and `defaults` share.
struct MiningOptions {
  QuestionOptions question;
  std::optional<Support> min_support;
  Fraction min_confidence{4, 5};
  std::optional<Count> max_length;
  std::optional<Count> top;
  std::vector<std::string> must_use;
  std::vector<std::string> must_not_use;
  MeasureOptions measures;
  bool count = false;

  void declare(Options& options);
};

struct RulesOptions {
  MiningOptions mining;
  BasketOptions baskets;
  bool all = false;

  void declare(Options& options);
};

struct DefaultsOptions {
  MiningOptions mining;
  bool blocks = false;
  std::optional<std::vector<std::string>> projection;

  void declare(Options& options);
};

}  // namespace roughcut
