#include "roughcut/privacy/local/source.hpp"

#include <algorithm>
#include <numeric>

#include "roughcut/job/random.hpp"

namespace roughcut::local {

RowSet rows_in(std::span<const RowSet> sets) {
  RowSet rows;
  for (const RowSet& set : sets) rows.insert(rows.end(), set.begin(), set.end());
  return rows;
}

Source::Source(const GroupingProblem& problem, Job& job)
    : problem_(problem), counters_(job.threads()) {
  for (std::size_t outcome = 0; outcome < rows().of_outcome->size(); ++outcome) {
    secret_outcomes_.push_back(std::ranges::any_of((*rows().of_outcome)[outcome], [&](Mark mark) {
      return requirements().bounds[mark].binds();
    }));
  }
  if (has_people()) rows_of_person_.resize(rows().of_person->size());
  hash_rows(job);
  GroupCounter counter(rows(), requirements());
  for (Row row = 0; row < rows().size(); ++row) {
    const Count weight = rows().weight(row);
    counter.add(row);
    if (has_people()) rows_of_person_[rows().persons[row]] += weight;
    if (has_secret(row)) rows_with_secret_ += weight;
  }
  all_rows_ = counter.finish();
  seed_ = seed_of(*this);

  for (const GroupingColumn& column : problem.columns) {
    std::vector<Code>& ranks = ranks_.emplace_back(column.taxonomy->leaves());
    std::iota(ranks.begin(), ranks.end(), 0);
    if (column.means != nullptr) continue;
    Code rank = 0;
    for (const Code leaf : column.taxonomy->values_under(column.taxonomy->root()))
      ranks[leaf] = rank++;
  }
}

void Source::hash_rows(Job& job) {
  std::vector<std::span<const Code>> blind;
  std::vector<std::span<const Code>> others = problem_.tie_breakers;
  for (const GroupingColumn& column : problem_.columns) {
    (column.holds_secrets ? others : blind).push_back(column.codes);
    if (column.holds_secrets) secret_columns_.push_back(column.codes);
  }
  others.push_back(rows().outcomes);
  if (has_people()) others.push_back(rows().persons);

  job.require_memory(rows().size() * 2 * sizeof(std::uint64_t));
  blind_hashes_.resize(rows().size());
  full_hashes_.resize(rows().size());
  constexpr std::size_t rows_in_cache = 4096;
  job.parallel_chunks(rows().size(), rows_in_cache, [&](const Chunk& chunk) {
    job.check_all_but_time();
    const auto add = [&](const auto& columns, std::vector<std::uint64_t>& hashes) {
      for (const std::span<const Code> codes : columns) {
        for (std::size_t row = chunk.begin; row < chunk.end; ++row) {
          hashes[row] = scramble(hashes[row], codes[row]);
        }
      }
    };
    add(blind, blind_hashes_);
    std::copy_n(&blind_hashes_[chunk.begin], chunk.size(), &full_hashes_[chunk.begin]);
    add(others, full_hashes_);
  });
}

GroupCounter& Source::counter(std::size_t worker) const {
  if (!counters_[worker]) counters_[worker].emplace(rows(), requirements());
  return *counters_[worker];
}

const GroupCounts& Source::counts_of(std::span<const RowShare> shares, std::size_t worker) const {
  GroupCounter& own = counter(worker);
  for (const RowShare& share : shares) own.add(share.row, share.weight);
  return own.finish();
}

}  // namespace roughcut::local
