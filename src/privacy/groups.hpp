#pragma once

#include <map>
#include <span>
#include <vector>

#include "roughcut/privacy/tally.hpp"

namespace roughcut {

/// The groups that a breach would have to draw on. Any set of conditions matches a union of groups,
/// and a union of groups that are not suspect cannot break the policy.
struct Suspects {
  std::vector<Code> too_small;
  std::vector<Code> too_confident;

  [[nodiscard]] bool empty() const { return too_small.empty() && too_confident.empty(); }
  [[nodiscard]] const std::vector<Code>& of(Leak::Cause cause) const {
    return cause == Leak::Cause::k ? too_small : too_confident;
  }
};

/// How many groups there are of each size and count.
using GroupShapes = std::map<std::pair<Count, Count>, Count>;

GroupFigures figures_of(const GroupShapes& shapes, const Thresholds& thresholds);

/// People are shared out among their groups in millionths.
inline constexpr Count whole_person = 1'000'000;

/// Whether a group could be part of a union that is above the bound; see Groups::suspects.
bool may_pass_bound(Tally rows, Count people_with_target, Count shared_people, Fraction bound);

/// Rows sorted into groups, with what each group gives away.
class Groups {
 public:
  /// `of_row` holds numbers below `groups`, and need not use them all.
  Groups(std::span<const Code> of_row, std::size_t groups, const Outcomes& outcomes);

  /// A group is suspect if it fails k or the bound, whatever its support. People do not add up over
  /// groups as rows do: a union counts a shared person once. So in the test for suspects, a person
  /// who is in n groups dilutes each by only 1/n.
  [[nodiscard]] Suspects suspects(const Thresholds& thresholds) const;
  [[nodiscard]] GroupFigures figures(const Thresholds& thresholds, bool in_people) const;

 private:
  void share_out_people(std::span<const Row> rows, std::span<const Row> starts,
                        const Outcomes& outcomes);

  std::vector<Tally> rows_;
  std::vector<Tally> people_;
  std::vector<Count> shared_people_;  ///< In millionths of a person, rounded down.
};

}  // namespace roughcut
