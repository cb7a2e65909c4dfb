#pragma once

#include <span>
#include <vector>

#include "roughcut/model/matching/matcher.hpp"

namespace roughcut {

/// A vote's rules, laid out by label. Most rules give a weight to only one.
class Ballot {
 public:
  /// The model must outlive this.
  explicit Ballot(const Model& model);

  /// The sums of the whole weights that a batch's rows get.
  struct Sums {
    std::vector<Count> by_label;  ///< `stride` rows of the first label, then of the next.
    std::size_t stride = 0;
    std::vector<Count> largest;  ///< For each row.
  };
  /// Also gives each row the first of the labels with the largest sum.
  void add_up(Matcher::Batch& batch, Sums& sums, Code* winners) const;

  /// Goes through the rules that give `label` more than they give the average label, those with
  /// the largest lead first, until `visit(rule)` returns false. The last rule is left out: it is
  /// the same for every row, and so explains none.
  template <typename Visit>
  void for_each_backer(Code label, Visit visit) const {
    auto rival = against_others_.begin();
    const auto visit_those_before = [&](const Lead& lead) {
      for (; rival != against_others_.end() && *rival < lead; ++rival) {
        if (model_.rules[rival->rule].scores[label] == 0 && !visit(rival->rule)) return false;
      }
      return true;
    };
    for (const Lead& lead : backers_[label]) {
      if (!visit_those_before(lead) || !visit(lead.rule)) return;
    }
    visit_those_before(Lead{});
  }

 private:
  struct Weight {
    std::uint32_t rule;
    Count whole;
  };
  struct Lead {
    double size = 0;
    std::uint32_t rule = 0;

    bool operator<(const Lead& other) const {
      return size != other.size ? size > other.size : rule < other.rule;
    }
  };

  const Model& model_;
  std::vector<std::vector<Weight>> weights_;  ///< For each label.
  std::vector<std::vector<Lead>> backers_;  ///< For each label, of the rules that give it a weight.
  std::vector<Lead> against_others_;        ///< For any label that the rule gives no weight.
};

}  // namespace roughcut
