#pragma once

#include <string>

#include "roughcut/model/model.hpp"
#include "roughcut/rules/wording.hpp"

namespace roughcut {

/// Whether a set of `inside` values is written by naming the `left_out` others.
constexpr bool written_by_exception(std::size_t inside, std::size_t left_out) {
  return inside > 3 && left_out * 2 < inside;
}

/// `colour = red`, `colour in {red, blue}`, `age >= 40`, `18 <= age < 40`. A set that leaves out
/// just a few of many values is written `colour in {any but red}`.
std::string check_text(const Model& model, const Check& check, Wording wording);

/// The empty text if there are none.
std::string checks_text(const Model& model, const Checks& checks, Wording wording);

/// `d = 1`
std::string label_text(const Model& model, Code label, Wording wording);

/// As `label_text`, but `d != 1` for a rule that votes against its label.
std::string conclusion_text(const Model& model, const ModelRule& rule, Wording wording);

/// `a=1 => d=1`, or `IF a = 1 THEN d = 1`: the rule without its blocks.
std::string rule_name(const Model& model, const ModelRule& rule, Wording wording);

/// `a=2 | b=1 & c=1`, or `a = 2 OR (b = 1 AND c = 1)`; the empty text if there are none.
std::string blocks_text(const Model& model, const ModelRule& rule, Wording wording);

/// `a=1 => d=1 unless c=1`, or `IF a = 1 THEN d = 1 UNLESS c = 1`.
std::string rule_text(const Model& model, const ModelRule& rule, Wording wording);

}  // namespace roughcut
