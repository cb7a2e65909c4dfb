#include "roughcut/privacy/local/private_seed.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "roughcut/job/random.hpp"
#include "roughcut/privacy/local/source.hpp"

namespace roughcut::local {
namespace {

constexpr Count too_many_to_try = 16;
/// To hide a smaller one whole costs little enough that the order need decide nothing.
constexpr Count lines_in_a_large_class = 100;

/// Rows that agree on every known column.
struct KnownClass {
  Count size = 0;
  Count lines = 0;
  Count runs = 0;  ///< Of rows with a secret. A file that is sorted by it has one.
  bool in_run = false;
};
using KnownClasses = boost::unordered_flat_map<std::uint64_t, KnownClass>;

KnownClasses classes_with_secrets(const Source& source) {
  const MarkedRows& rows = source.rows();
  KnownClasses classes;
  for (Row row = 0; row < rows.size(); ++row) {
    if (source.has_secret(row)) classes.try_emplace(source.known_hash(row));
  }
  for (Row row = 0; row < rows.size(); ++row) {
    const auto found = classes.find(source.known_hash(row));
    if (found == classes.end()) continue;
    KnownClass& own = found->second;
    own.size += rows.weight(row);
    ++own.lines;
    own.runs += source.has_secret(row) && !own.in_run ? 1 : 0;
    own.in_run = source.has_secret(row);
  }
  return classes;
}

bool has_odd_rows(const Source& source) {
  boost::unordered_flat_map<std::uint64_t, Count> sizes;
  for (Row row = 0; row < source.rows().size(); ++row)
    sizes[source.known_hash(row)] += source.rows().weight(row);
  return std::ranges::any_of(sizes,
                             [&](const auto& one) { return one.second < source.requirements().k; });
}

Count largest_cluster(const Requirements& requirements) {
  Count size = requirements.k;
  for (const MarkBound& bound : requirements.bounds) {
    const Fraction most = bound.max_confidence;
    if (most.numerator > 0) size = std::max(size, most.denominator / most.numerator);
  }
  return size;
}

}  // namespace

Seed seed_of(const Source& source) {
  const MarkedRows& rows = source.rows();
  std::uint64_t bits = 0;
  for (Row row = 0; row < rows.size(); ++row)
    bits += source.full_hash(row) * static_cast<std::uint64_t>(rows.weight(row));
  // People differ, whatever their rows hold.
  if (source.has_people()) return {bits, source.rows_with_secret() >= too_many_to_try};

  const Count cluster = largest_cluster(source.requirements());
  Count small_classes = 0;
  Count scattered_secrets = 0;
  for (const auto& [hash, own] : classes_with_secrets(source)) {
    small_classes += own.size < cluster ? 1 : 0;
    if (own.lines >= lines_in_a_large_class) scattered_secrets += own.runs - 1;
  }
  if (small_classes >= too_many_to_try) return {bits, true};
  if (scattered_secrets < too_many_to_try || !has_odd_rows(source)) return {bits, false};
  for (Row row = 0; row < rows.size(); ++row) bits = scramble(bits, source.full_hash(row));
  return {bits, true};
}

}  // namespace roughcut::local
