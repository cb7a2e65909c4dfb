#include "roughcut/privacy/local/tally.hpp"

#include <algorithm>
#include <limits>

namespace roughcut::local {

Mark Tally::mark(Code decision) const {
  const auto found = std::ranges::lower_bound(marks, decision, {}, &Mark::decision);
  return found != marks.end() && found->decision == decision ? *found : Mark{decision};
}

void Tally::change(const Load& load, Count copies) {
  rows += copies * load.rows_each;
  people += copies;
  for (const Mark& each : load.marks_each) {
    auto mark = std::ranges::lower_bound(marks, each.decision, {}, &Mark::decision);
    if (mark == marks.end() || mark->decision != each.decision) {
      mark = marks.insert(mark, {each.decision});
    }
    mark->rows += copies * each.rows;
    mark->people += copies;
    if (mark->people == 0) marks.erase(mark);
  }
}

bool Limits::met_by(const Tally& tally, const Load& out, const Load& in) const {
  const Count people = tally.people - out.copies + in.copies;
  if (people < k) return people == 0;
  const Count rows = tally.rows - out.rows() + in.rows();
  for (const Mark& mark : tally.marks) {
    const Mark leaving = out.mark(mark.decision);
    const Mark joining = in.mark(mark.decision);
    const Mark after{mark.decision, mark.rows - leaving.rows + joining.rows,
                     mark.people - leaving.people + joining.people};
    if (!within_bound(after, rows, people)) return false;
  }
  return std::ranges::all_of(in.marks_each, [&](const Mark& each) {
    return within_bound({each.decision, each.rows * in.copies, in.copies}, rows, people);
  });
}

Count Limits::size_for(Count marked) const {
  if (marked == 0) return k;
  const __int128_t size =
      (__int128_t{marked} * bound.denominator + bound.numerator - 1) / bound.numerator;
  return static_cast<Count>(std::clamp<__int128_t>(size, k, std::numeric_limits<Count>::max()));
}

}  // namespace roughcut::local
