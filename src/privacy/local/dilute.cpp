#include "roughcut/privacy/local/dilute.hpp"

#include <algorithm>
#include <utility>

#include "roughcut/privacy/local/greedy.hpp"

namespace roughcut::local {

std::vector<RowSet> dilute(const Source& source, std::vector<RowSet> tied, RowSet loose,
                           Search& search, double effort, const Deadline& deadline) {
  const auto is_safe = [&](const RowSet& rows) {
    return source.counts_of(rows, search.worker()).meet(source.requirements());
  };
  if (loose.empty() && std::ranges::all_of(tied, is_safe)) return tied;
  const View view{.size = source.requirements().k, .marks = true, .secret_columns = true};
  const Units units(source, view, tied, std::move(loose), search.worker());
  Group members = units.members(static_cast<Unit>(tied.size()));
  Groups standing;
  for (Unit unit = 0; unit < tied.size(); ++unit) {
    if (units.counts(unit).meet(units.requirements())) {
      standing.push_back({{unit, 1}});
    } else {
      members.push_back({unit, 1});
    }
  }
  make_safe_with(units, members, standing);
  return units.rows_of(
      search.run(units, std::move(members), std::move(standing), effort, deadline));
}

}  // namespace roughcut::local
