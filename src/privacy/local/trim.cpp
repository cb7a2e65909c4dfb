#include "roughcut/privacy/local/trim.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "roughcut/privacy/local/draws.hpp"
#include "roughcut/privacy/local/load.hpp"

namespace roughcut::local {

RowSet take_surplus(const Source& source, RowSet& cluster, Count least_size, std::size_t worker) {
  if (!source.seed().is_private || source.has_people()) return {};
  const GroupCounts& counts = source.counts_of(cluster, worker);
  const Count surplus =
      std::min(-shortfall_after(counts, {}, {}, source.requirements()), counts.size() - least_size);
  if (surplus <= 0) return {};
  std::ranges::sort(cluster, {}, [&](const RowShare& share) {
    return std::tuple(source.has_secret(share.row), source.full_hash(share.row), share.weight);
  });
  const RowSet plain(cluster.begin(), std::ranges::find_if(cluster, [&](const RowShare& share) {
                       return source.has_secret(share.row);
                     }));
  Count weight = 0;
  for (const RowShare& share : plain) weight += share.weight;
  if (weight <= surplus) return {};
  const Random random(source.seed().bits ^ source.full_hash(plain[0].row));
  std::vector<RowSet> dealt = deal_at_random(plain, std::array{surplus, weight - surplus}, random);
  cluster.erase(cluster.begin(), cluster.begin() + std::ssize(plain));
  cluster.insert(cluster.end(), dealt[1].begin(), dealt[1].end());
  return std::move(dealt[0]);
}

}  // namespace roughcut::local
