#pragma once

#include <vector>

#include "roughcut/model/learners/sample.hpp"

namespace roughcut::learners {

/// The mass of some evidence.
struct Tally {
  double pro = 0;
  double con = 0;

  friend Tally operator+(Tally a, Tally b) { return {a.pro + b.pro, a.con + b.con}; }
  friend Tally operator-(Tally a, Tally b) { return {a.pro - b.pro, a.con - b.con}; }
};

/// The slots that a rule would gain by matching, and those that it would lose by.
struct Evidence {
  std::vector<WeightedWord> pro;
  std::vector<WeightedWord> con;

  /// Becomes the part of `whole`, which may be this evidence itself, that is in `slots`.
  void assign_within(const Evidence& whole, const Slots& slots) {
    copy_within(whole.pro, slots, pro);
    copy_within(whole.con, slots, con);
  }
  [[nodiscard]] Tally tally(const Slots& slots) const {
    return {double(weigh_within(pro, slots.data())), double(weigh_within(con, slots.data()))};
  }
  /// The gain less the loss of matching `slots`.
  [[nodiscard]] Mass balance(const Slots& slots) const {
    return weigh_within(pro, slots.data()) - weigh_within(con, slots.data());
  }

 private:
  static void copy_within(const std::vector<WeightedWord>& from, const Slots& slots,
                          std::vector<WeightedWord>& to) {
    to.resize(from.size());
    WeightedWord* end = to.data();
    for (WeightedWord word : from) {
      word.slots &= slots[word.place];
      *end = word;
      end += static_cast<int>(word.slots != 0);
    }
    to.resize(static_cast<std::size_t>(end - to.data()));
  }
};

/// What a rule is worth, by the tally of what it matches, and what its length costs.
struct Merit {
  enum class Form {
    profit,    ///< The surplus: pro - strictness x con.
    purity,    ///< The surplus, times its share of the mass. Short rules lead to good long ones.
    contrast,  ///< The same, but a deficit is as good as a surplus.
  };

  Form form = Form::profit;
  double strictness = 1;
  double damping = 0;        ///< Mass added before taking a share, so that few slots prove little.
  double literal_price = 0;  ///< For each literal.
  double block_price = 0;    ///< More for a literal that is a block, which is harder to read.
  double value_price = 0;    ///< For each value that a set names, after the first.
  double choice_price = 0;   ///< For each value that it names, times Attribute::doublings.

  [[nodiscard]] double of(Tally tally) const {
    const double surplus = tally.pro - strictness * tally.con;
    if (form == Form::profit || (form == Form::purity && surplus < 0)) return surplus;
    return surplus * surplus / (tally.pro + tally.con + damping);
  }
};

}  // namespace roughcut::learners
