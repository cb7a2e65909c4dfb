#include "roughcut/distributed/privacy/auditor.hpp"

#include <algorithm>

#include "roughcut/job/errors.hpp"
#include "roughcut/job/random.hpp"
#include "roughcut/privacy/mistakes/identifiers.hpp"
#include "roughcut/privacy/mistakes/mistakes.hpp"
#include "roughcut/privacy/mistakes/other_spellings.hpp"
#include "roughcut/privacy/policy_columns.hpp"
#include "roughcut/privacy/telling_spellings.hpp"
#include "roughcut/privacy/verdict.hpp"
#include "roughcut/table/value_profile.hpp"

namespace roughcut::distributed {
namespace {

constexpr Count most_rows_checked_whole = 100'000;
constexpr std::uint32_t every_column = ~std::uint32_t{0} >> 1;
constexpr std::uint64_t values_checked = 2000;
constexpr std::uint64_t rows_checked_of_a_value = 10;

}  // namespace

Auditor::Auditor(Rows census, Hierarchies hierarchies, AuditOptions options, Job& job,
                 const SecretFinder& finder)
    : options_(std::move(options)) {
  AuditOptions weighted = settled_options(options_, census.sheet);
  if (weighted.sampling_weight.empty()) weighted.policy.weight_is = WeightIs::count;
  weighted.table.ignore = options_.table.ignore;
  census_ = as_dataset(std::move(census), std::move(hierarchies), weighted.table);
  subject_ = read_subject(census_, weighted, job, finder);
  subject_.policy.weight_is = options_.policy.weight_is;
  subject_.persons.clear();  // A census has none.
  Table as_read = subject_.table;
  for (const auto& [index, column] : subject_.masked) as_read.columns[index] = column.source();
  codebook_ = Codebook(census_.sheet, as_read, {}, subject_.person);

  const Table& table = subject_.table;
  all_rows_ = table.total_weight;
  occurrences_.resize(table.columns.size());
  for (const std::size_t index : subject_.known) {
    if (!subject_.taxonomies[index])
      occurrences_[index] = rows_by_value(table, table.columns[index]);
  }
}

void Auditor::load(const Rows& part) {
  Target none;
  codebook_.load(part, subject_.table, none);
  if (subject_.person) {
    const SheetColumn& persons = part.sheet.columns[*subject_.person];
    // In order, as any column's codes are, so that the order of the rows decides nothing.
    Column& column = subject_.table.columns[*subject_.person];
    column = read_column(Sheet{.columns = {persons}}, 0, {}, Kind::text);
    subject_.persons = column.codes;
  }
  subject_.mark_rows();
}

void Auditor::refuse_counted_mistakes(Job& job) const {
  refuse_mistakes(subject_, /*source=*/nullptr, options_, job);
}

Dealt Auditor::rows_that_repeat(const Rows& part) {
  if (all_rows_ <= most_rows_checked_whole) return {{every_column, part}};
  load(part);
  const std::uint64_t seed = seed_of(part);
  Dealt samples;
  for (std::uint32_t index = 0; index < occurrences_.size(); ++index) {
    const std::vector<Count>& counts = occurrences_[index];
    const auto repeating = static_cast<std::uint64_t>(
        std::ranges::count_if(counts, [](Count count) { return count > 1; }));
    std::vector<Row> rows;
    for (Row row = 0; repeating > 0 && row < part.size(); ++row) {
      const Code value = subject_.column(index).codes[row];
      // A heavy row is the likelier to be taken, as the rows that it stands for would be.
      const auto peers = static_cast<std::uint64_t>(counts[value] / part.weight(row));
      if (counts[value] > 1 && scramble(index, value) % repeating < values_checked &&
          scramble(seed + index, row) % std::max<std::uint64_t>(peers, 1) <
              rows_checked_of_a_value) {
        rows.push_back(row);
      }
    }
    if (!rows.empty()) samples.emplace_back(index, taken(part, rows));
  }
  return samples;
}

void Auditor::refuse_repeated_person(std::uint32_t key, const Rows& rows) {
  load(rows);
  for (const std::size_t index : subject_.known) {
    if ((key == every_column || key == index) && !subject_.taxonomies[index]) {
      roughcut::refuse_repeated_person(subject_, index, options_);
    }
  }
}

Dealt Auditor::rows_that_repeat_ignored(const Rows& part) const {
  constexpr Count rows_of_a_sample = 20'000;
  constexpr std::size_t most_rows_of_a_person = 1000;
  if (all_rows_ <= most_rows_checked_whole) return {{every_column, part}};
  const auto one_in = static_cast<std::uint64_t>(all_rows_ / rows_of_a_sample);
  Dealt samples;
  for (const std::size_t index : ignored_suspects(subject_, part.sheet, options_)) {
    if (part.sheet.columns[index].dictionary_size() * most_rows_of_a_person < part.size()) continue;
    const std::vector<std::uint64_t> hashes = hashes_of(part, {&index, 1});
    std::vector<Row> rows;
    for (Row row = 0; row < part.size(); ++row) {
      if (hashes[row] % one_in == 0) rows.push_back(row);
    }
    if (!rows.empty()) samples.emplace_back(index, taken(part, rows));
  }
  return samples;
}

void Auditor::refuse_ignored_person(std::uint32_t key, const Rows& rows) const {
  const Sheet& sheet = rows.sheet;
  std::vector<std::size_t> suspects = ignored_suspects(subject_, sheet, options_);
  std::erase_if(suspects, [&](std::size_t index) { return key != every_column && key != index; });
  std::span<const Code> persons;
  if (subject_.person)
    persons = sheet.columns[sheet.column_index(subject_.policy.person, "--person")].codes;
  if (const auto fault =
          repeated_person_left_out(sheet, suspects, {}, options_.table.cells, persons))
    throw InputError(subject_.source() + ": " + *fault);
}

Dealt Auditor::people_by_likeness(const Rows& part, std::uint32_t buckets) const {
  for (const std::string& name : options_.policy.unrelated) {
    if (subject_.table.column_index(name, "--unrelated") == subject_.person) return {};
  }
  const Rows people = distinct({{.columns = {part.sheet.columns[subject_.person.value()]}}});
  const SheetColumn& names = people.sheet.columns[0];
  std::vector<std::uint32_t> keys;
  keys.reserve(people.size());
  for (const Code name : names.codes)
    keys.push_back(hash_of_text(loose_key(names.texts[name])) % buckets);
  return dealt(people, keys);
}

void Auditor::refuse_person_spelled_twice(const Rows& people) {
  subject_.table.columns[subject_.person.value()] = read_column(people.sheet, 0, {}, Kind::text);
  roughcut::refuse_person_spelled_twice(subject_);
}

void Auditor::refuse_two_spellings() const {
  refuse_spellings_in(column_with_two_spellings(census_.sheet, subject_), subject_);
}

AuditResult Auditor::audit(const Rows& distinct, Job& job) {
  load(distinct);
  std::optional<ItemizedSubject> itemized;
  AuditResult result =
      audit_subject(subject_, options_, Thoroughness{audit_listing_work}, itemized, job);
  if (result.safe)
    refuse_spellings_in(column_with_telling_spellings(distinct.sheet, subject_), subject_);
  // Rows in parts have no numbers.
  for (Leak& leak : result.leaks) leak.first_rows.clear();
  return result;
}

}  // namespace roughcut::distributed
