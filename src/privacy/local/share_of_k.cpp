#include "roughcut/privacy/local/share_of_k.hpp"

#include <algorithm>

#include "roughcut/privacy/local/greedy.hpp"
#include "roughcut/privacy/local/labelling.hpp"

namespace roughcut::local {

ShareOfK::ShareOfK(const Source& source, std::size_t parts) : source_(source) {
  constexpr std::size_t parts_sampled = 12;
  stride_ = std::max<std::size_t>(parts / parts_sampled, 1);
  samples_.resize(chunk_count(parts, stride_));
}

void ShareOfK::add(std::size_t part, const std::vector<RowSet>& groups, const Search& search) {
  const Requirements& requirements = source_.requirements();
  if (part % stride_ != 0 || requirements.k == 1 || !requirements.any_bound() ||
      search.job().out_of_time())
    return;
  const Units units(source_, {.size = requirements.k, .secret_columns = true}, {}, rows_in(groups),
                    search.worker());
  const Groups start = greedy_groups(units, units.members(), search.job());
  samples_[part / stride_] = {
      cost_of(source_.problem(), groups),
      search.improvement() * cost_of(source_.problem(), units.rows_of(start))};
}

std::optional<double> ShareOfK::estimate() const {
  if (source_.requirements().k == 1) return 0;
  if (!source_.requirements().any_bound()) return 1;
  Sample total;
  for (const Sample& sample : samples_) {
    total.cost += sample.cost;
    total.cost_of_k += sample.cost_of_k;
  }
  if (total.cost == 0) return std::nullopt;
  return std::min(total.cost_of_k / total.cost, 1.0);
}

}  // namespace roughcut::local
