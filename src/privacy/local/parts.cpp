#include "roughcut/privacy/local/parts.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <functional>
#include <numeric>
#include <utility>

#include "roughcut/privacy/local/halving.hpp"
#include "roughcut/privacy/local/stages.hpp"

namespace roughcut::local {
namespace {

/// A row, and the one that it follows in halving: itself, or one of its person's.
struct Follower {
  std::uint64_t hash;  ///< Of the leader.
  Row leader;
  Row row;
};

/// Sorted by what the leaders hold, so that samples do not depend on the order of the rows.
std::vector<Follower> followers_of(const Source& source) {
  const MarkedRows& rows = source.rows();
  std::vector<Row> leaders(source.has_people() ? rows.of_person->size() : 0, nobody);
  for (Row row = 0; row < rows.persons.size(); ++row) {
    Row& leader = leaders[rows.persons[row]];
    if (leader == nobody || source.blind_hash(row) < source.blind_hash(leader)) leader = row;
  }
  std::vector<Follower> followers(rows.size());
  for (Row row = 0; row < rows.size(); ++row) {
    const Row leader = source.has_people() ? leaders[rows.persons[row]] : row;
    followers[row] = {source.blind_hash(leader), leader, row};
  }
  boost::sort::pdqsort_branchless(
      followers.begin(), followers.end(),
      [](const Follower& a, const Follower& b) { return a.hash < b.hash; });
  return followers;
}

/// Each bound, moved half way to the table's own rate.
Requirements with_room(const Source& source) {
  constexpr double precision = 1 << 30;
  const GroupCounts& whole = source.all_rows();
  Requirements tighter = source.requirements();
  for (Mark mark = 0; mark < tighter.bounds.size(); ++mark) {
    MarkBound& bound = tighter.bounds[mark];
    if (!bound.binds()) continue;
    const Fraction rate =
        std::max(tighter.tally(whole.rows, mark).confidence(),
                 tighter.tally(whole.people.value_or(Counts{}), mark).confidence());
    const double middle = (rate.value() + bound.max_confidence.value()) / 2;
    bound.max_confidence = std::min(bound.max_confidence, {static_cast<Count>(middle * precision),
                                                           static_cast<Count>(precision)});
  }
  return tighter;
}

/// The most distinct rows. Parts three times as large lose under 1% less, and take a fifth longer.
std::size_t rows_in_a_part(const Source& source, std::size_t distinct_rows) {
  const std::vector<GroupingColumn>& columns = source.problem().columns;
  constexpr std::size_t most_cells = 3'000'000;
  const std::size_t by_width = std::max<std::size_t>(most_cells / (columns.size() + 1), 4000);
  // Means of outliers need other outliers at hand, or a regression on them shifts.
  if (std::ranges::any_of(columns, &GroupingColumn::means))
    return std::min<std::size_t>(by_width, 60'000);
  // The quick search that a long table gets does as well on parts that fit the cache.
  constexpr std::size_t long_table = 400'000;
  if (distinct_rows < long_table) return std::min<std::size_t>(by_width, 20'000);
  const std::vector<Stage> stages = plan_stages(source);
  const Count cluster = stages.empty() ? source.requirements().k : stages[0].size;
  const Count rows = 250 * std::clamp<Count>(cluster, 20, 80);
  return std::min(by_width, static_cast<std::size_t>(rows));
}

}  // namespace

Parts halve_into_parts(const Source& source, Job& job) {
  if (source.rows().size() <= rows_in_a_part(source, source.rows().size())) {
    std::vector<Row> all(source.rows().size());
    std::iota(all.begin(), all.end(), 0);
    return {{std::move(all)}, source.rows().size()};
  }

  using Set = std::vector<Follower>;
  const auto distinct = [&](const Set& set) {
    if (source.has_people()) return set.size();
    std::size_t count = 1;
    for (std::size_t at = 1; at < set.size(); ++at)
      count += set[at].hash != set[at - 1].hash ? 1 : 0;
    return count;
  };
  Set all = followers_of(source);
  const std::size_t most = rows_in_a_part(source, distinct(all));
  constexpr std::size_t sample = 1024;
  const Requirements requirements = with_room(source);
  const auto halve = [&](const Set& set, Random& random, std::size_t worker) {
    std::optional<Halves<Follower>> halves;
    if (distinct(set) <= most || job.out_of_time()) return halves;
    const auto safe = [&](const Set& half) {
      GroupCounter& counter = source.counter(worker);
      for (const Follower& follower : half) counter.add(follower.row);
      return counter.finish().meet(requirements) && !half.empty();
    };
    halves = halve_at_border(source, set, 0, random, std::mem_fn(&Follower::leader), safe, sample);
    if (halves) return halves;
    // Every border parts the secret from those who could dilute it, so the classes are dealt out.
    halves.emplace();
    const std::uint64_t seed = random.bits();
    for (const Follower& one : set) (*halves)[scramble(seed, one.hash) % 2].push_back(one);
    if (!std::ranges::all_of(*halves, safe)) halves.reset();
    return halves;
  };

  Parts parts;
  for (Set& set : halve_repeatedly(std::move(all), 0, job, halve)) {
    parts.distinct_rows += distinct(set);
    std::vector<Row>& rows = parts.rows.emplace_back();
    for (const Follower& follower : std::exchange(set, {})) rows.push_back(follower.row);
  }
  std::ranges::stable_sort(parts.rows, std::greater{}, &std::vector<Row>::size);
  return parts;
}

}  // namespace roughcut::local
